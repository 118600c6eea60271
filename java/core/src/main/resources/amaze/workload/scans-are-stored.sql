-- No row without a history of format 4 that this session may read.
SELECT 1
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid
WHERE n.nspname = 'amaze' AND c.relname = 'traffic_reading' AND c.relkind = 'r' AND a.attname = 'table_scans'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
