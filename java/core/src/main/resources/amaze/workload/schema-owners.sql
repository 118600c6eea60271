-- Each schema, and who owns things in it. A schema is "passive" if nothing in it
-- adds expressions to a statement or gives an operator another meaning.
SELECT n.nspname AS schema,
       (SELECT json_agg(pg_get_userbyid(owner) ORDER BY owner)
        FROM (SELECT unnest(owned.owners) UNION SELECT n.nspowner) AS all_of (owner)) AS owners,
       owned.active IS NOT TRUE AS passive
FROM pg_namespace n
LEFT JOIN (
    SELECT namespace, array_agg(DISTINCT owner) AS owners, bool_or(active) AS active
    FROM (SELECT relnamespace, relowner, relhasrules OR relrowsecurity OR relkind = 'f' FROM pg_class
          UNION ALL SELECT pronamespace, proowner, prorettype <> 'trigger'::regtype FROM pg_proc
          UNION ALL SELECT oprnamespace, oprowner, true FROM pg_operator
          UNION ALL SELECT typnamespace, typowner, false FROM pg_type) AS object (namespace, owner, active)
    GROUP BY namespace) AS owned ON owned.namespace = n.oid
