-- A row if this session may read both tables. Their owner says where amaze connects, so it must have this session's rights.
SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_roles me ON me.rolname = current_user
WHERE n.nspname = 'amaze' AND c.relname IN ('replicas', 'replica_readings') AND c.relkind = 'r'
  AND pg_has_role(n.nspowner, me.oid, 'USAGE') AND pg_has_role(c.relowner, me.oid, 'USAGE')
  AND (NOT me.rolsuper OR (SELECT bool_and(rolsuper) FROM pg_roles WHERE oid IN (n.nspowner, c.relowner)))
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
HAVING count(*) = 2
