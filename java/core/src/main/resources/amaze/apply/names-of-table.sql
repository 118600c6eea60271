-- A table, those of which it is a partition, and the views that lead to any of them.
WITH RECURSIVE own (oid) AS (
    VALUES (?::oid)
), relations (oid) AS (
    SELECT oid FROM own UNION SELECT relid::oid FROM own, pg_partition_ancestors(oid)
    UNION
    SELECT r.ev_class
    FROM relations
    JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = relations.oid AND d.classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = d.objid
    JOIN pg_class v ON v.oid = r.ev_class AND v.relkind = 'v'
)
SELECT oid, relname AS name, relkind = 'v' AS is_view FROM relations JOIN pg_class USING (oid)
