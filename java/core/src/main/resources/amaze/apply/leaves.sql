-- An index, or those of its partitions, each with its table. pg_partition_tree() would wait for their locks.
WITH RECURSIVE member (oid) AS (
    SELECT to_regclass(?)::oid
    UNION ALL
    SELECT h.inhrelid FROM member JOIN pg_inherits h ON h.inhparent = member.oid
)
SELECT format('%I.%I', n.nspname, x.relname) AS quoted, format('%I.%I', n.nspname, t.relname) AS quoted_table,
       i.indisvalid AS valid, i.indislive AS live
FROM member
JOIN pg_class x ON x.oid = member.oid AND x.relkind = 'i'
JOIN pg_index i ON i.indexrelid = x.oid
JOIN pg_class t ON t.oid = i.indrelid
JOIN pg_namespace n ON n.oid = x.relnamespace
ORDER BY x.oid
