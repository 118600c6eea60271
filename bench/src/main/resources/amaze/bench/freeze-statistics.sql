-- The statements after which ANALYZE draws no statistics for a table, except for one index's expressions.
WITH t AS (SELECT :table::regclass::oid AS indrelid)
SELECT format('ALTER TABLE ONLY %s ALTER %I SET STATISTICS 0', attrelid::regclass, attname)
FROM t JOIN pg_attribute ON attrelid = indrelid
WHERE attnum > 0 AND NOT attisdropped
UNION ALL
SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS 0', indexrelid::regclass, attnum)
FROM t JOIN pg_index USING (indrelid) JOIN pg_attribute ON attrelid = indexrelid
WHERE indexrelid <> :index AND indkey[attnum - 1] = 0
UNION ALL
SELECT format('ALTER STATISTICS %s.%I SET STATISTICS 0', stxnamespace::regnamespace, stxname)
FROM t JOIN pg_statistic_ext ON stxrelid = indrelid
