-- A table and its partitions, each after its parent. pg_partition_tree() would wait for their locks.
WITH RECURSIVE member (oid, parent, depth) AS (
    SELECT ?::oid, NULL::oid, 0
    UNION ALL
    SELECT c.oid, member.oid, member.depth + 1
    FROM member
    JOIN pg_inherits h ON h.inhparent = member.oid AND NOT h.inhdetachpending
    JOIN pg_class c ON c.oid = h.inhrelid AND c.relispartition
)
SELECT c.oid, member.parent, c.relkind AS kind, c.relpages AS pages, quote_ident(n.nspname) AS schema, quote_ident(c.relname) AS name,
       format('%I.%I', n.nspname, c.relname) AS quoted
FROM member JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY member.depth, c.oid
