-- Each partition or child table with its root, and each column of a foreign key with the one that it refers to.
-- A partition's row has its bounds and the columns that they are for.
WITH RECURSIVE roots (oid, root) AS (
    SELECT DISTINCT inhparent, inhparent FROM pg_inherits WHERE inhparent NOT IN (SELECT inhrelid FROM pg_inherits)
    UNION
    SELECT inhrelid, root FROM pg_inherits JOIN roots ON oid = inhparent
)
SELECT 'root' AS kind, oid AS one, root AS other, NULL::name AS one_column, NULL::name AS other_column, NULL AS bounds FROM roots
UNION ALL
SELECT 'bounds', partrelid, NULL, attname, NULL, pg_get_expr(relpartbound, inhrelid)
FROM pg_partitioned_table JOIN pg_attribute ON attrelid = partrelid AND attnum = ANY (partattrs)
JOIN pg_inherits ON inhparent = partrelid JOIN pg_class c ON c.oid = inhrelid
WHERE partstrat <> 'h'
UNION ALL
SELECT 'key', conrelid, confrelid, a.attname, b.attname, NULL
FROM pg_constraint CROSS JOIN unnest(conkey, confkey) AS pair (one, other)
JOIN pg_attribute a ON a.attrelid = conrelid AND a.attnum = one
JOIN pg_attribute b ON b.attrelid = confrelid AND b.attnum = other
WHERE contype = 'f' AND conparentid = 0
