-- The files of these tables and of their indexes, but for those that are known. Whatever is built gets a new one.
SELECT c.relfilenode AS file, t.oid AS table_oid, i.relname AS index, i.relkind AS index_kind, k.contype AS constraint_kind
FROM pg_catalog.unnest(?::pg_catalog.oid[]) AS t (oid)
CROSS JOIN LATERAL (SELECT t.oid UNION ALL SELECT indexrelid FROM pg_catalog.pg_index WHERE indrelid = t.oid) AS stored (oid)
JOIN pg_catalog.pg_class c ON c.oid = stored.oid AND c.relfilenode <> ALL (?::pg_catalog.oid[])
LEFT JOIN pg_catalog.pg_class i ON c.oid <> t.oid AND i.oid = coalesce(pg_catalog.pg_partition_root(c.oid), c.oid)
LEFT JOIN pg_catalog.pg_constraint k ON k.conindid = i.oid AND k.contype <> 'f'
ORDER BY t.oid, i.relname
