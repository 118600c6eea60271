-- An extension's functions and views are open to every role, but its schema may not be.
SELECT extname || ' schema' AS prerequisite,
       format(CASE WHEN usable THEN '%I may use schema %s' ELSE '%I may not use schema %s, which holds %s' END,
              current_user, extnamespace::regnamespace, extname) AS detail,
       CASE WHEN NOT usable THEN format('Run GRANT USAGE ON SCHEMA %s TO %I.', extnamespace::regnamespace, current_user) END AS fix
FROM pg_extension, has_schema_privilege(extnamespace, 'USAGE') AS usable
WHERE extname IN ('hypopg', 'pg_stat_statements')
ORDER BY extname
