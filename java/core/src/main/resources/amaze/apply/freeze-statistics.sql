-- The statements after which ANALYZE draws statistics for this index's expressions alone. It passes
-- over whatever has a target of 0, and keeps its statistics.
WITH t AS (SELECT indrelid, indexrelid AS built FROM pg_index WHERE indexrelid = ?::regclass)
SELECT format('ALTER TABLE ONLY %s ALTER %I SET STATISTICS 0', attrelid::regclass, attname) AS statement
FROM t JOIN pg_attribute ON attrelid = indrelid
WHERE attnum > 0 AND NOT attisdropped
UNION ALL
SELECT format('ALTER INDEX %s ALTER %s SET STATISTICS 0', indexrelid::regclass, attnum)
FROM t JOIN pg_index USING (indrelid) JOIN pg_attribute ON attrelid = indexrelid
WHERE indexrelid <> built AND indkey[attnum - 1] = 0
UNION ALL
SELECT format('ALTER STATISTICS %s.%I SET STATISTICS 0', stxnamespace::regnamespace, stxname)
FROM t JOIN pg_statistic_ext ON stxrelid = indrelid
WHERE pg_has_role(stxowner, 'USAGE')
