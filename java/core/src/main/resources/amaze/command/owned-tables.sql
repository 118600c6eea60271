-- The schemas in which a role has the rights of a table's owner. CREATE INDEX needs two rights there.
SELECT n.oid::regnamespace::text AS schema,
       has_schema_privilege(role, n.oid, 'USAGE') AND has_schema_privilege(role, n.oid, 'CREATE') AS may_build
FROM pg_namespace n, (SELECT ?::name AS role) AS given
WHERE n.nspname !~ '^(pg_|information_schema$|amaze$)'
  AND EXISTS (SELECT FROM pg_class c
              WHERE c.relnamespace = n.oid AND c.relkind IN ('r', 'p', 'm') AND pg_has_role(role, c.relowner, 'USAGE'))
ORDER BY n.nspname
