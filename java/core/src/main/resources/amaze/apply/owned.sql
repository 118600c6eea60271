-- An index is amaze's if it has the build's comment, and also its oid or, after a restore or a
-- REINDEX, its name. The comment alone would not do: CREATE TABLE LIKE copies it. One that came by
-- migration has no comment, and is found only to be verified.
-- Nothing here may wait for a lock, so a locked index counts as it was last seen.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
)
SELECT b.build_id, x.oid, x.relname AS name, n.nspname AS schema, format('%I.%I', n.nspname, x.relname) AS quoted,
       quote_ident(n.nspname) AS quoted_schema, quote_ident(t.relname) AS quoted_table,
       t.oid AS table_oid, coalesce(pg_partition_root(t.oid)::oid, t.oid) AS root_oid, pg_get_userbyid(t.relowner) AS owner, x.relkind = 'I' AS partitioned,
       i.indisunique AS is_unique, i.indisvalid AS valid, family.*
FROM amaze.builds b
JOIN (SELECT b.build_id, d.objoid
      FROM amaze.builds b JOIN pg_description d ON d.classoid = 'pg_class'::regclass AND d.description = b.comment
      UNION
      SELECT b.build_id, x.oid FROM amaze.builds b JOIN pg_class x ON x.relname = b.index_name WHERE b.by_migration
      UNION
      SELECT b.build_id, i.indexrelid
      FROM amaze.builds b JOIN pg_index i ON (i.indexrelid, i.indrelid) = (b.index_oid, b.table_oid) WHERE b.by_migration
     ) AS marked ON marked.build_id = b.build_id
JOIN pg_class x ON x.oid = marked.objoid
JOIN pg_namespace n ON n.oid = x.relnamespace
JOIN pg_index i ON i.indexrelid = x.oid
JOIN pg_class t ON t.oid = i.indrelid
CROSS JOIN LATERAL (
    WITH RECURSIVE member (oid, attached_by) AS (
        SELECT x.oid, NULL::xid
        UNION ALL
        SELECT h.inhrelid, h.xmin FROM member JOIN pg_inherits h ON h.inhparent = member.oid
    )
    SELECT json_agg(c.relname) AS names, json_agg(c.oid::bigint) AS oids,
           sum(pg_stat_get_numscans(c.oid)) AS scans, sum(pg_stat_get_tuples_returned(c.oid)) AS entries_read,
           sum(CASE WHEN heap.relkind = 'p' THEN 0 ELSE greatest(heap.reltuples, 0) END) AS table_rows,
           sum(CASE WHEN c.oid IN (TABLE locked) THEN c.relpages * current_setting('block_size')::bigint
                    ELSE coalesce(pg_relation_size(c.oid), 0) END) AS size,
           min(CASE
               WHEN c.oid IN (SELECT conindid FROM pg_constraint) THEN 'it backs a constraint'
               WHEN own.indisreplident THEN 'it is its table''s replica identity'
               WHEN own.indisclustered THEN 'its table is clustered on it'
               WHEN x.relispartition THEN 'it has become a part of another index'
               WHEN EXISTS (SELECT FROM pg_depend WHERE refclassid = c.tableoid AND refobjid = c.oid AND deptype = 'n')
                   THEN 'another object depends on it'
               -- The server makes a new partition's index in the transaction that attaches it.
               WHEN obj_description(c.oid, 'pg_class') IS DISTINCT FROM b.comment AND NOT EXISTS (
                       SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.xmin = member.attached_by)
                   THEN format('the index %I, which amaze did not build, has become a part of it', c.relname)
               END) AS need
    FROM member
    JOIN pg_class c ON c.oid = member.oid
    JOIN pg_index own ON own.indexrelid = c.oid
    JOIN pg_class heap ON heap.oid = own.indrelid
) AS family
WHERE b.build_id IN (SELECT json_array_elements_text(?::json)::bigint)
  AND (x.oid = b.index_oid OR (n.nspname, x.relname) = (b.schema_name, b.index_name))
ORDER BY b.build_id, x.oid = b.index_oid DESC
