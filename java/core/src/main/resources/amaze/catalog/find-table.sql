SELECT coalesce(pg_partition_root(c.oid)::oid, c.oid) AS oid
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = ?::name AND c.relname = ?::name
  AND c.relkind IN ('r', 'p', 'm') AND c.relpersistence <> 't'
  AND n.nspname NOT IN ('pg_catalog', 'information_schema')
  AND NOT (n.nspname = 'amaze' AND EXISTS (
      SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'history_format'))
