-- An index with indcheckxmin is hidden from the transaction that built it.
SELECT c.oid, c.relname,
       CASE WHEN i.indisunique THEN 'UNIQUE ' ELSE '' END
           || substr(d.ddl, strpos(d.ddl, quote_ident(c.relname) || ' ON ') + length(quote_ident(c.relname)) + 4),
       pg_relation_size(c.oid), a.amname, NOT i.indcheckxmin,
       coalesce(pg_partition_root(c.oid), c.oid)::regclass
FROM pg_index i
JOIN pg_class c ON c.oid = i.indexrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_am a ON a.oid = c.relam,
LATERAL pg_get_indexdef(c.oid) AS d (ddl)
WHERE i.indislive AND c.relkind = 'i' AND c.relpersistence <> 't' AND n.nspname NOT IN ('pg_catalog', 'pg_toast', 'amaze')
ORDER BY 3
