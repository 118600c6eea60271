-- The parts of an unfinished build.
SELECT x.oid, format('%I.%I', n.nspname, x.relname) AS quoted, i.indrelid AS table_oid, i.indisvalid AS valid,
       CASE WHEN i.indisvalid THEN pg_relation_size(x.oid) ELSE 0 END AS size
FROM pg_class x
JOIN pg_namespace n ON n.oid = x.relnamespace
JOIN pg_index i ON i.indexrelid = x.oid
WHERE starts_with(x.relname, ?::text)
ORDER BY x.oid
