-- Each placement of each shard of some Citus tables or their indexes, and of their partitions.
-- Shards that are colocated have the same slot. Nothing is locked.
WITH RECURSIVE member (root, oid) AS (
    SELECT oid, oid FROM unnest(?::oid[]) AS oid
    UNION ALL
    SELECT member.root, h.inhrelid FROM member JOIN pg_inherits h ON h.inhparent = member.oid
)
SELECT member.root, c.oid AS member, c.relkind IN ('r', 'i') AS leaf, coalesce(s.shardminvalue, '') AS slot,
       n.nspname AS schema, (SELECT name[cardinality(name)] FROM parse_ident(shard_name(c.oid, s.shardid)) AS name) AS name,
       node.nodename AS host, node.nodeport AS port,
       -- A placement that is as old as its table was written in the same transaction.
       NOT p.xmin = d.xmin AS moved
FROM member
JOIN pg_class c ON c.oid = member.oid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_index i ON i.indexrelid = c.oid
JOIN pg_dist_partition d ON d.logicalrelid = coalesce(i.indrelid, c.oid)
JOIN pg_dist_shard s USING (logicalrelid)
JOIN pg_dist_placement p USING (shardid)
JOIN pg_dist_node node ON node.groupid = p.groupid AND node.noderole = 'primary' AND node.isactive
ORDER BY s.shardid, node.nodeid
