-- A partitioned table and all below it, each with the numbers of its columns. There are no rows
-- where all of them number their columns alike. A foreign table takes no index.
WITH member AS MATERIALIZED (
    SELECT c.oid, tree.parentrelid::oid AS parent, c.relkind = 'r' AS is_leaf,
           format('%s.%I', c.relnamespace::regnamespace, c.relname) AS quoted,
           (SELECT jsonb_object_agg(a.attname, a.attnum) FROM pg_attribute a
            WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS numbers
    FROM pg_partition_tree(?::oid) AS tree
    JOIN pg_class c ON c.oid = tree.relid
    WHERE c.relkind IN ('r', 'p')
)
SELECT * FROM member WHERE (SELECT count(DISTINCT numbers) FROM member) > 1 ORDER BY oid
