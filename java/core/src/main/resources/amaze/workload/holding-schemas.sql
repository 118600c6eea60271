-- The two schemas that hold most relations with these names, and who owns things in each.
SELECT quote_ident(n.nspname) AS schema, found.held,
       (SELECT json_agg(pg_get_userbyid(owner) ORDER BY owner)
        FROM (SELECT relowner FROM pg_class WHERE relnamespace = n.oid
              UNION SELECT proowner FROM pg_proc WHERE pronamespace = n.oid
              UNION SELECT oprowner FROM pg_operator WHERE oprnamespace = n.oid
              UNION SELECT typowner FROM pg_type WHERE typnamespace = n.oid
              UNION SELECT n.nspowner) AS owners (owner)) AS owners
FROM (SELECT relnamespace, count(*) AS held
      FROM pg_class
      WHERE relname IN (SELECT json_array_elements_text(?::json)::name)
        AND relkind IN ('r', 'p', 'v', 'm', 'f') AND relpersistence <> 't'
      GROUP BY relnamespace) AS found
JOIN pg_namespace n ON n.oid = found.relnamespace
WHERE n.nspname NOT IN ('public', 'pg_catalog', 'information_schema', 'amaze')
  AND has_schema_privilege(?::name, n.oid, 'USAGE')
ORDER BY found.held DESC, n.nspname
LIMIT 2
