-- The ways in which a statement can reach a table.
WITH RECURSIVE own (oid) AS (
    VALUES (?::oid)
), below (oid) AS (
    TABLE own UNION SELECT inhrelid FROM below JOIN pg_inherits ON inhparent = below.oid
), above (oid) AS (
    TABLE own UNION SELECT inhparent FROM above JOIN pg_inherits ON inhrelid = above.oid
), kin AS (
    TABLE below UNION TABLE above
), reach (oid) AS (
    TABLE kin
    UNION
    SELECT r.ev_class FROM reach
    JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = reach.oid AND d.classid = 'pg_rewrite'::regclass
    JOIN pg_rewrite r ON r.oid = d.objid
), named AS (
    SELECT '\W(' || string_agg(regexp_replace(replace(relname, '"', '""'), '\W', '\\\&', 'g'), '|') || ')(\W|$)' AS pattern
    FROM reach JOIN pg_class USING (oid)
), dependents AS (
    SELECT classid, objid FROM pg_depend JOIN reach ON refclassid = 'pg_class'::regclass AND refobjid = reach.oid
), functions AS (
    SELECT p.oid, p.proname, p.prosrc, l.lanname FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
    WHERE p.oid >= 16384 AND l.lanname NOT IN ('c', 'internal')
      AND p.pronamespace::regnamespace::text <> 'amaze' AND NOT starts_with(p.proname, 'amaze_')
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
), callers AS (
    -- Dynamic SQL can read a table that the body does not name, and any function can call the one that reads it.
    SELECT oid, proname FROM functions
    WHERE EXISTS (SELECT FROM dependents WHERE classid = 'pg_proc'::regclass)
       OR EXISTS (SELECT FROM functions f, named
                  WHERE f.prosrc ~* pattern OR f.prosrc ~* '\m(execute|query_to_xml)\M' OR f.lanname NOT IN ('sql', 'plpgsql'))
), through (name) AS (
    SELECT proname FROM callers
    UNION
    SELECT relname FROM pg_class
    WHERE oid IN (SELECT tgrelid FROM pg_trigger JOIN callers ON callers.oid = tgfoid
                  UNION
                  SELECT polrelid FROM pg_policy JOIN dependents ON classid = 'pg_policy'::regclass AND objid = pg_policy.oid)
)
SELECT (SELECT json_agg(oid::bigint) FROM kin) AS tables,
       (SELECT json_agg(relname) FROM kin JOIN pg_class USING (oid)) AS table_names,
       (SELECT json_agg(relname) FROM (TABLE reach EXCEPT TABLE kin) AS others JOIN pg_class USING (oid)) AS views,
       (SELECT json_agg(name) FROM through) AS callers,
       (SELECT coalesce(sum(greatest(relpages, 0)), 0) FROM below JOIN pg_class USING (oid)) AS pages,
       coalesce(pattern, '^$') AS pattern
FROM named
