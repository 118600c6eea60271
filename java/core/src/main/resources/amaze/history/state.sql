-- Only the tables of runs decide whether it is usable: a migration must not undo a DBA's grants.
SELECT bool_or(c.relname = 'history_format') AS present,
       bool_and(pg_has_role(n.nspowner, me.oid, 'USAGE') AND pg_has_role(c.relowner, me.oid, 'USAGE')) AS trusted,
       bool_and(has_schema_privilege(n.oid, 'USAGE')
                AND (c.relkind <> 'r' OR c.relname NOT LIKE 'run%' OR has_table_privilege(c.oid, 'INSERT'))) AS usable,
       EXISTS (SELECT FROM pg_extension WHERE extname = 'amaze') AS in_extension
FROM pg_namespace n
JOIN pg_class c ON c.relnamespace = n.oid
JOIN pg_roles me ON me.rolname = current_user
WHERE n.nspname = 'amaze'
