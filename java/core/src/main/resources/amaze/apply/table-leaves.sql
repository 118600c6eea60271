-- The relations that hold a table's rows: itself, or its partitions.
SELECT leaf.oid::regclass AS name, leaf.relnamespace::regnamespace AS schema
FROM pg_class leaf
WHERE leaf.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(?::oid)) || ?::oid)
  AND leaf.relkind IN ('r', 'm')
ORDER BY leaf.oid
