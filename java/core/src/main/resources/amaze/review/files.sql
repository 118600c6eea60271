-- The files of tables and indexes, but for those that are known. Whatever is built gets a new one.
WITH fresh AS MATERIALIZED (
    SELECT c.oid, c.relfilenode, coalesce(i.indrelid, c.oid) AS table_oid
    FROM pg_class c LEFT JOIN pg_index i ON i.indexrelid = c.oid
    WHERE c.relfilenode NOT IN (SELECT unnest(?::oid[])) AND c.relfilenode <> 0
)
SELECT fresh.relfilenode AS file, table_oid, i.relname AS index, i.relkind AS index_kind,
       (SELECT max(contype::text) FROM pg_constraint WHERE conrelid = table_oid AND conindid = fresh.oid AND contype <> 'f') AS constraint_kind
FROM fresh LEFT JOIN pg_class i ON fresh.oid <> table_oid AND i.oid = coalesce(pg_partition_root(fresh.oid), fresh.oid)
ORDER BY table_oid, i.relname
