-- The users' tables, with what a migration can change of them.
SELECT c.oid, coalesce(pg_partition_root(c.oid), c.oid)::oid AS root, c.relkind AS kind,
       -- A table may have grown since ANALYZE, or never have had one.
       CASE WHEN c.reltuples > 0 AND c.relpages > 0 THEN c.reltuples / c.relpages ELSE 50 END
           * pg_relation_size(c.oid) / current_setting('block_size')::integer AS rows,
       quote_ident(n.nspname) AS schema, quote_ident(c.relname) AS name,
       (SELECT json_object_agg(attnum, json_build_object('name', attname, 'type', format_type(atttypid, atttypmod), 'collation', attcollation))
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns,
       (SELECT json_agg(json_build_object('oid', x.oid::bigint, 'name', x.relname, 'keys', concat_ws(' ', x.relam, i.indkey),
                   'details', concat_ws(' ', i.indisunique, i.indclass, i.indoption, pg_get_expr(i.indexprs, c.oid), pg_get_expr(i.indpred, c.oid))))
        FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid WHERE i.indrelid = c.oid) AS indexes,
       (SELECT json_object_agg(k.conkey::text, quote_ident(k.conname))
        FROM pg_constraint k
        WHERE k.conrelid = c.oid AND k.contype = 'f'
          AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indkey[0] = ANY (k.conkey))) AS unindexed_keys
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'm') AND c.relpersistence <> 't' AND n.nspname NOT IN ('pg_catalog', 'information_schema')
ORDER BY c.oid
