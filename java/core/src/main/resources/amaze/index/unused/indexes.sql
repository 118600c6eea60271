-- Every index of the users' tables, those of partitions included. Nothing here may wait for a lock,
-- so a family of partitions with a locked member is only named.
WITH RECURSIVE lineage AS (
    SELECT oid, oid AS root, 0 AS depth FROM pg_class
    WHERE relkind IN ('r', 'p', 'm', 'i', 'I') AND NOT relispartition AND relpersistence <> 't'
    UNION ALL
    SELECT c.oid, lineage.root, lineage.depth + 1
    FROM lineage
    JOIN pg_inherits h ON h.inhparent = lineage.oid
    JOIN pg_class c ON c.oid = h.inhrelid AND c.relispartition
), locks AS (
    -- A concurrent build holds the lock that VACUUM and ANALYZE take. Unlike the view of its
    -- progress, that shows to every role.
    SELECT lineage.root, bool_or(l.mode = 'AccessExclusiveLock') AS locked,
           bool_or(l.mode = 'ShareUpdateExclusiveLock' AND l.pid NOT IN (
               SELECT pid FROM pg_stat_progress_vacuum UNION SELECT pid FROM pg_stat_progress_analyze)) AS building
    FROM pg_locks l
    LEFT JOIN pg_index i ON i.indexrelid = l.relation
    JOIN lineage ON lineage.oid = coalesce(i.indrelid, l.relation)
    WHERE l.locktype = 'relation' AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    GROUP BY lineage.root
), extensions AS (
    SELECT classid, objid FROM pg_depend
    WHERE deptype IN ('e', 'x') AND classid IN ('pg_class'::regclass, 'pg_namespace'::regclass)
), of_extensions AS (
    SELECT objid AS oid FROM extensions WHERE classid = 'pg_class'::regclass
    UNION
    -- With its parent, as an extension may keep the rows of a user's table in children of its own.
    SELECT unnest(ARRAY[c.oid, coalesce(h.inhparent, c.oid)])
    FROM extensions e
    JOIN pg_class c ON e.classid = 'pg_namespace'::regclass AND c.relnamespace = e.objid
    LEFT JOIN pg_inherits h ON h.inhrelid = c.oid
)
SELECT i.indexrelid AS oid, own.root, x.relname AS name, quote_ident(x.relname) AS quoted_name,
       i.indrelid AS table_oid, family.root AS table_root, family.depth AS table_depth,
       quote_ident(n.nspname) AS quoted_schema, quote_ident(t.relname) AS quoted_table,
       has_schema_privilege(caller.role, n.oid, 'USAGE')
           AND has_any_column_privilege(caller.role, t.oid, 'SELECT') AS readable,
       locks.locked, locks.building,
       x.relkind = 'I' AS partitioned, i.indisvalid AS valid, i.indisready AS ready,
       i.indisunique AS is_unique, i.indisprimary AS is_primary, i.indimmediate AS immediate,
       to_jsonb(i) ->> 'indnullsnotdistinct' AS nulls_not_distinct,
       i.indisreplident OR i.indisclustered
           OR i.indexrelid IN (SELECT conindid FROM pg_constraint)
           OR i.indexrelid IN (SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND deptype = 'n')
           OR i.indexrelid IN (TABLE of_extensions) OR t.oid IN (TABLE of_extensions)
           OR family.root IN (TABLE of_extensions) AS required,
       am.amname AS method,
       ARRAY(SELECT setting FROM unnest(x.reloptions) AS setting
             WHERE setting !~ '^(fillfactor|deduplicate_items|fastupdate|gin_pending_list_limit|autosummarize|buffering)='
             ORDER BY 1)::text AS settings,
       pg_stat_get_numscans(i.indexrelid) AS scans, pg_stat_get_tuples_returned(i.indexrelid) AS entries_read,
       -- By its comment, or its name while it is built, because not every role may read the history.
       starts_with(x.relname, 'amaze_building_')
           OR obj_description(x.oid, 'pg_class') LIKE 'Built by amaze for run % amaze may drop it, unless this comment is changed.' AS of_amaze,
       (SELECT json_agg((SELECT json_agg(quote_ident(attname)) FROM pg_attribute
                         WHERE attrelid = t.oid AND attnum = ANY (k.conkey)))
        FROM pg_constraint k WHERE k.conrelid = t.oid AND k.contype = 'f') AS foreign_keys,
       opened.*
FROM (SELECT ?::name AS role) AS caller
CROSS JOIN pg_index i
JOIN lineage own ON own.oid = i.indexrelid
JOIN lineage family ON family.oid = i.indrelid
JOIN pg_class x ON x.oid = i.indexrelid
JOIN pg_class t ON t.oid = i.indrelid
JOIN pg_namespace n ON n.oid = t.relnamespace
JOIN pg_am am ON am.oid = x.relam
LEFT JOIN locks ON locks.root = family.root
LEFT JOIN LATERAL (
    SELECT pg_relation_size(i.indexrelid) AS size, pg_get_indexdef(i.indexrelid) AS definition,
           pg_get_expr(i.indpred, i.indrelid) AS predicate,
           (SELECT json_agg(json_build_object(
                       'value', pg_get_indexdef(i.indexrelid, a.attnum, false),
                       'key', a.attnum <= i.indnkeyatts,
                       'expression', i.indkey[a.attnum - 1] = 0,
                       'comparison', concat_ws(' ', i.indclass[a.attnum - 1], i.indcollation[a.attnum - 1], a.attoptions),
                       'order', i.indoption[a.attnum - 1]) ORDER BY a.attnum)
            FROM pg_attribute a WHERE a.attrelid = i.indexrelid) AS columns
    WHERE locks.locked IS NOT TRUE
    OFFSET 0
) AS opened ON true
WHERE n.nspname NOT IN ('pg_catalog', 'information_schema')
  AND NOT (n.nspname = 'amaze' AND EXISTS (
      SELECT FROM pg_class WHERE relnamespace = n.oid AND relname = 'history_format'))
ORDER BY i.indexrelid
