-- The partitioned indexes of which some partition's index is stored in a way of its own.
SELECT DISTINCT root.oid
FROM pg_class x JOIN pg_class root ON root.oid = pg_partition_root(x.oid)
WHERE x.relkind IN ('i', 'I') AND x.relispartition
  AND (x.reltablespace <> root.reltablespace OR x.reloptions IS DISTINCT FROM root.reloptions)
