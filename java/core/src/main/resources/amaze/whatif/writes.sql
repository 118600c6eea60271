-- What the counters say of a table, or of each of its partitions. They include writes that were rolled back.
SELECT leaf.oid::regclass AS name,
       pg_stat_get_tuples_inserted(leaf.oid) AS inserted,
       pg_stat_get_tuples_updated(leaf.oid) + pg_stat_get_tuples_deleted(leaf.oid) > 0 AS changed,
       pg_relation_size(leaf.oid) = 0 AS empty,
       pg_relation_size(leaf.oid) / current_setting('block_size')::bigint - 1 AS last_page
FROM pg_class leaf
WHERE leaf.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(?::oid)) || ?::oid)
  AND leaf.relkind IN ('r', 'm')
