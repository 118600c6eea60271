-- One index, by its schema and name. The index of an exclusion constraint cannot be rebuilt concurrently.
SELECT quote_ident(n.nspname) AS schema, quote_ident(c.relname) AS name,
       pg_relation_size(c.oid) / current_setting('block_size')::bigint AS pages,
       NOT i.indisexclusion AS rebuildable
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_index i ON i.indexrelid = c.oid
WHERE n.nspname = ?::name AND c.relname = ?::name
