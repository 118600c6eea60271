-- The names that a shard and its indexes have on a node, and those that they have here.
SELECT coalesce(pg_partition_root(s.logicalrelid), s.logicalrelid)::oid AS root, c.relname AS name,
       (SELECT name[cardinality(name)] FROM parse_ident(shard_name(c.oid, s.shardid)) AS name) AS shard_name
FROM pg_dist_shard s
JOIN pg_class c ON c.oid = ANY (ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = s.logicalrelid) || s.logicalrelid::oid)
WHERE s.shardid = ?::bigint
