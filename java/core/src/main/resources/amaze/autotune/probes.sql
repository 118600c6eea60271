-- What tells whether an index's scans can have been the planner's probes. It probes the first column of
-- a B-tree that has no predicate. "names" are all that a statement can reach the table by.
WITH RECURSIVE own AS (
    SELECT i.*, x.relam FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid WHERE i.indexrelid = ?::oid
), kin (oid) AS (
    SELECT indrelid FROM own
    UNION
    SELECT CASE kin.oid WHEN h.inhparent THEN h.inhrelid ELSE h.inhparent END
    FROM kin JOIN pg_inherits h ON kin.oid IN (h.inhparent, h.inhrelid)
), reach (oid) AS (
    TABLE kin
    UNION
    SELECT r.ev_class FROM reach
    JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = reach.oid AND d.classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = d.objid
), named AS (
    SELECT json_agg(relname) AS names,
           '\W(' || string_agg(regexp_replace(replace(relname, '"', '""'), '\W', '\\\&', 'g'), '|') || ')(\W|$)' AS pattern
    FROM reach JOIN pg_class USING (oid)
)
SELECT a.attname AS first_column, named.names AS relations, (SELECT json_agg(oid::bigint) FROM kin) AS tables,
       (SELECT json_agg(relname) FROM pg_class
        WHERE oid = own.indexrelid OR pg_partition_root(oid) = own.indexrelid) AS indexes,
       -- Each of these can scan the index in a statement that amaze does not see.
       EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND conrelid = own.indrelid AND a.attnum = ANY (conkey))
       OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid IN (TABLE kin))
       OR EXISTS (SELECT FROM pg_depend WHERE classid IN ('pg_proc'::regclass, 'pg_policy'::regclass)
                    AND refclassid = 'pg_class'::regclass AND refobjid IN (TABLE reach))
       OR EXISTS (SELECT FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
                  WHERE l.lanname NOT IN ('c', 'internal')
                    -- Dynamic SQL can read a table that the body does not name.
                    AND (p.prosrc ~* named.pattern OR p.prosrc ~* '\m(execute|query_to_xml)\M' OR l.lanname NOT IN ('sql', 'plpgsql'))
                    AND p.pronamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema', 'amaze')
                    AND NOT starts_with(p.proname, 'amaze_')
                    AND p.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'e'))
       OR EXISTS (SELECT FROM :schema.pg_stat_statements s JOIN pg_database d ON d.oid = s.dbid
                  WHERE d.datname = current_database() AND strpos(s.query, ?::text) = 0
                    AND s.query ~* ('(\mdo\s*(\$|''|language\M)|\mrefresh\s+materialized\M|\mcopy\s*\(|\mcreate\s.*\m(table|materialized)\s.*\mas\M).*'
                                    || named.pattern))
       OR (SELECT dealloc > 0 FROM :schema.pg_stat_statements_info) AS has_unseen_readers
FROM own
JOIN pg_am am ON am.oid = own.relam AND am.amname = 'btree'
JOIN pg_attribute a ON a.attrelid = own.indrelid AND a.attnum = own.indkey[0]
CROSS JOIN named
WHERE own.indpred IS NULL
