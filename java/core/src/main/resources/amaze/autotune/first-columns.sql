-- The columns of an index's first key.
SELECT a.attname
FROM pg_index i JOIN pg_attribute a ON a.attrelid = i.indrelid
WHERE i.indexrelid = ?::oid
  AND (a.attnum = i.indkey[0] OR i.indkey[0] = 0 AND a.attnum IN (
      SELECT refobjsubid FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND objid = i.indexrelid AND refobjid = i.indrelid))
