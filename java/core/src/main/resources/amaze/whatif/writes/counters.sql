-- What the catalog and the counters say of some tables and their indexes, summed over partitions. It locks none of them.
WITH RECURSIVE wanted AS (
    SELECT unnest(?::oid[]) AS oid
), tree (root, oid) AS (
    SELECT oid, oid FROM wanted
    UNION ALL
    SELECT indexrelid, indexrelid FROM pg_index JOIN wanted ON indrelid = wanted.oid
    UNION ALL
    SELECT tree.root, c.oid
    FROM tree JOIN pg_inherits ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid AND c.relispartition
), sums AS (
    SELECT root, sum(greatest(c.reltuples, 0)) AS rows, sum(c.relpages) AS pages,
           sum(pg_stat_get_tuples_inserted(c.oid)) AS inserted, sum(pg_stat_get_tuples_updated(c.oid)) AS updated,
           sum(pg_stat_get_tuples_hot_updated(c.oid)) AS hot_updated
    FROM tree JOIN pg_class c USING (oid)
    WHERE c.relkind NOT IN ('p', 'I')
    GROUP BY root
), indexes AS (
    SELECT i.indrelid AS root, json_object_agg(x.relname, json_build_object('rows', sums.rows, 'pages', sums.pages)) AS indexes
    FROM sums JOIN pg_index i ON i.indexrelid = sums.root JOIN pg_class x ON x.oid = i.indexrelid
    GROUP BY i.indrelid
)
SELECT root AS oid, rows, inserted, updated, hot_updated, coalesce(indexes, '{}') AS indexes,
       EXISTS (SELECT FROM pg_partitioned_table WHERE partrelid = root AND partstrat = 'r') AS by_range
FROM sums JOIN wanted ON wanted.oid = root LEFT JOIN indexes USING (root)
