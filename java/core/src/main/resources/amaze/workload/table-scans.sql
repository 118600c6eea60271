-- The relations with these names in all schemas and, if asked for, all partitions and all whose name is in more than
-- one schema. A partitioned table or a view has the highest counters of the tables below it.
-- Tables in a view's own schema come first, since those elsewhere may be shared. Nothing is locked.
WITH RECURSIVE relation AS MATERIALIZED (
    SELECT c.oid, c.relname, c.relkind, c.relispartition, c.relnamespace, n.nspname, count(*) OVER (PARTITION BY c.relname) AS copies
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
      AND n.nspname NOT IN ('information_schema', 'amaze')
), wanted AS MATERIALIZED (
    SELECT * FROM relation WHERE (copies > 1 OR relispartition) AND ?::boolean OR relname IN (SELECT json_array_elements_text(?::json)::name)
), below (top, oid) AS (
    SELECT oid, oid FROM wanted
    UNION
    SELECT below.top, next.oid
    FROM below, LATERAL (
        SELECT inhrelid FROM pg_inherits WHERE inhparent = below.oid
        UNION ALL
        SELECT d.refobjid
        FROM pg_rewrite r
        JOIN pg_class v ON v.oid = r.ev_class AND v.relkind = 'v'
        JOIN pg_depend d ON d.classid = r.tableoid AND d.objid = r.oid AND d.refclassid = v.tableoid
        WHERE r.ev_class = below.oid) AS next (oid)
), counted AS (
    SELECT below.top, c.relnamespace, max(pg_stat_get_numscans(c.oid)) AS seq_scans, max(pg_stat_get_tuples_inserted(c.oid)) AS inserts,
           max(pg_stat_get_numscans(c.oid) + (SELECT coalesce(sum(pg_stat_get_numscans(indexrelid)), 0)
                                              FROM pg_index WHERE indrelid = c.oid)) AS scans
    FROM below JOIN pg_class c ON c.oid = below.oid AND c.relkind IN ('r', 'm')
    GROUP BY below.top, c.relnamespace
)
SELECT DISTINCT ON (w.oid) w.oid, w.nspname AS schema, w.relname AS name,
       coalesce(counted.scans, 0) AS scans, coalesce(counted.inserts, 0) AS inserts, coalesce(counted.seq_scans, 0) AS seq_scans,
       -- As in partitions.sql.
       CASE WHEN w.relispartition THEN pg_stat_get_numscans(w.oid) + (
           SELECT coalesce(sum(pg_stat_get_numscans(x.oid)), 0) FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
           WHERE i.indrelid = w.oid AND NOT x.relispartition AND NOT i.indisunique) END AS own_scans
FROM wanted w LEFT JOIN counted ON counted.top = w.oid
ORDER BY w.oid, counted.relnamespace <> w.relnamespace, counted.scans DESC
