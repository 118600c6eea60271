-- The partitions of a table that hold its rows, oldest first. "own_scans" leaves out the scans of
-- partitioned and unique indexes, so it counts those that read a partition whole or would have to.
-- "followed" has the indexes of amaze's that are on this partition alone, and are in use.
SELECT c.oid, n.nspname AS schema, c.relname AS name,
       coalesce(pg_relation_size(c.oid), 0) / current_setting('block_size')::bigint AS pages,
       pg_stat_get_numscans(c.oid) + coalesce(indexes.scans, 0) AS scans,
       pg_stat_get_numscans(c.oid) + coalesce(indexes.own_scans, 0) AS own_scans,
       pg_stat_get_numscans(c.oid) AS seq_scans, c.oid IN (SELECT partdefid FROM pg_partitioned_table) AS is_default,
       indexes.own_scans IS NOT NULL AS has_own_index, indexes.followed,
       beside_foreign
FROM (SELECT relid, bool_or(relkind = 'f') OVER () AS beside_foreign
      FROM pg_partition_tree(?::oid::regclass) JOIN pg_class ON oid = relid) AS tree
JOIN pg_class c ON c.oid = tree.relid AND c.relkind = 'r'
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
    SELECT sum(scans) AS scans, sum(scans) FILTER (WHERE is_own) AS own_scans,
           json_agg(relname ORDER BY relname) FILTER (WHERE is_own AND scans > 0 AND relname LIKE 'amaze\_%') AS followed
    FROM (SELECT x.relname, pg_stat_get_numscans(x.oid) AS scans, NOT x.relispartition AND NOT i.indisunique AS is_own
          FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
          WHERE i.indrelid = c.oid) AS index) AS indexes
ORDER BY c.oid
