-- The hypertable of a chunk, or else the relation itself. There is no row for one that holds compressed batches.
SELECT coalesce(parent.oid, c.oid) AS oid
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN _timescaledb_catalog.chunk k ON (k.schema_name, k.table_name) = (n.nspname, c.relname)
LEFT JOIN _timescaledb_catalog.hypertable h ON h.id = k.hypertable_id
LEFT JOIN pg_namespace its ON its.nspname = h.schema_name
LEFT JOIN pg_class parent ON parent.relnamespace = its.oid AND parent.relname = h.table_name
WHERE c.oid = ?::oid
  AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = '_ts_meta_count')
