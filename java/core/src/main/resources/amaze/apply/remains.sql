-- For a build whose index no longer has the comment of amaze: whether that index and its table are still there.
SELECT EXISTS (SELECT FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
               WHERE (x.oid = b.index_oid OR x.relname = b.index_name)
                 AND i.indrelid IN (b.table_oid, to_regclass(?)::oid)) AS index,
       EXISTS (SELECT FROM pg_class WHERE oid = b.table_oid) AS its_table
FROM amaze.builds b
WHERE build_id = ?::bigint
