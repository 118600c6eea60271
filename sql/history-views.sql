-- The views of the history. This file runs after history-tables.sql or history-from-3.sql, with only
-- pg_catalog in the search path. Replacing a view keeps its grants and whatever depends on it.

-- "revision" is the format of the history. "version" rises only with a format that earlier programs cannot use.
CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version, 4 AS revision;

CREATE OR REPLACE VIEW amaze.indexes AS
SELECT table_name, index_name, run_id, CASE WHEN by_migration THEN 'migrated' ELSE state END AS state, verdict, size_bytes, built_at, used_at,
       predicted_pct, verified_pct, detail, trial, proved_pct, write_overhead_pct, wal_bytes_per_day
FROM amaze.builds b
LEFT JOIN LATERAL (SELECT write_overhead_pct, wal_bytes_per_day FROM amaze.run_indexes r
                   WHERE r.run_id = b.run_id AND r.ddl = b.ddl LIMIT 1) AS advised ON true
WHERE state <> 'gone' OR by_migration AND ended_at IS NULL;

CREATE OR REPLACE VIEW amaze.savings AS
SELECT run_id, role_name, min(built_at) AS built_at, count(*) AS indexes,
       count(*) FILTER (WHERE fate = 'reverted') AS reverted,
       sum(predicted_pct) AS predicted_pct, sum(verified_pct) AS verified_pct, sum(proved_pct) AS proved_pct
FROM (SELECT DISTINCT ON (run_id, ddl) * FROM amaze.builds WHERE built_at IS NOT NULL
      ORDER BY run_id, ddl, built_at DESC) AS latest
GROUP BY run_id, role_name;

CREATE OR REPLACE VIEW amaze.held AS
SELECT run_id, index_name, ddl, saving_pct, hazard, table_name, size_bytes, false AS built
FROM amaze.held_indexes h
WHERE is_current AND NOT EXISTS (
    SELECT FROM amaze.builds b
    WHERE b.ddl = h.ddl AND (b.state <> 'gone' OR b.by_migration AND b.ended_at IS NULL) AND b.built_at IS NOT NULL)
UNION ALL
SELECT run_id, index_name, ddl, coalesce(verified_pct, predicted_pct), unapproved_hazard, table_name, size_bytes, true
FROM amaze.builds WHERE state = 'live' AND unapproved_hazard IS NOT NULL;

-- Each index in the catalog that belongs to a build: the finished one, a part of an unfinished one, or a
-- copy. REINDEX makes copies, and so do DETACH PARTITION and CREATE TABLE LIKE, whose copies keep the comment.
-- The digest covers the functions that it calls, and those that they name.
CREATE OR REPLACE VIEW amaze.build_members AS
SELECT b.build_id, x.oid AS index_oid, i.indrelid AS table_oid, member.finished, functions.digest,
       coalesce(CASE WHEN b.function_digest IS NULL THEN functions.newer
                     ELSE b.function_digest IS DISTINCT FROM functions.digest END, false) AS functions_changed
FROM amaze.builds b
JOIN (SELECT b.build_id, x.oid,
             b.state <> 'gone' AND coalesce(x.oid = b.index_oid OR (n.nspname, x.relname) = (b.schema_name, b.index_name), false) AS finished
      FROM amaze.builds b
      JOIN pg_description d ON d.classoid = 'pg_class'::regclass AND d.description = b.comment
      JOIN pg_class x ON x.oid = d.objoid AND NOT x.relispartition
      JOIN pg_namespace n ON n.oid = x.relnamespace
      WHERE b.fate IS DISTINCT FROM 'handed over'
      UNION ALL
      SELECT b.build_id, x.oid, false
      FROM amaze.builds b, pg_class x JOIN pg_index i ON i.indexrelid = x.oid
      WHERE b.state NOT IN ('live', 'gone')
        AND (starts_with(x.relname, b.work_name)
             OR b.state = 'rebuilding' AND NOT i.indisvalid AND i.indrelid = b.table_oid
                AND starts_with(b.index_name, substring(x.relname, '^(.*)_cc(?:new|old)[0-9]*$')))
     ) AS member ON member.build_id = b.build_id
JOIN pg_class x ON x.oid = member.oid
JOIN pg_index i ON i.indexrelid = x.oid
JOIN pg_attribute created ON created.attrelid = x.oid AND created.attnum = 1
LEFT JOIN LATERAL (
    WITH RECURSIVE called (classid, objid) AS (
        SELECT x.tableoid, x.oid WHERE i.indexprs IS NOT NULL OR i.indpred IS NOT NULL
        UNION
        SELECT next.* FROM called, LATERAL (
            SELECT d.refclassid, d.refobjid FROM pg_depend d
            WHERE d.classid = called.classid AND d.objid = called.objid
              AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)
            UNION ALL
            -- The server does not record what a body in quotes calls.
            SELECT callee.tableoid, callee.oid
            FROM pg_proc caller
            CROSS JOIN regexp_matches(caller.prosrc, '(?:"([^"]+)"|([[:alnum:]_$]+))\s*\(', 'g') AS word
            JOIN pg_proc callee ON callee.proname = coalesce(word[1], lower(word[2]))::name
            JOIN pg_namespace n ON n.oid = callee.pronamespace AND n.nspname <> 'pg_catalog'
            WHERE caller.tableoid = called.classid AND caller.oid = called.objid
              AND (n.oid = caller.pronamespace OR n.nspname = 'public'
                   OR strpos(concat(caller.prosrc, caller.proconfig), n.nspname) > 0)) AS next
    )
    SELECT encode(sha256(convert_to(
               string_agg(body.text, ' ' ORDER BY body.text COLLATE "C"), getdatabaseencoding())), 'hex') AS digest,
           -- This transaction's own changes can have an age a little below zero.
           bool_or(age(p.xmin) BETWEEN -1000000 AND age(created.xmin) - 1) AS newer
    FROM called JOIN pg_proc p ON p.tableoid = called.classid AND p.oid = called.objid,
         concat(p.prosrc, pg_get_function_sqlbody(p.oid), p.provolatile, p.proisstrict, p.proconfig) AS body (text)
) AS functions ON true;

-- A tuning run holds an advisory lock until it ends. A standby does not see that lock.
CREATE OR REPLACE VIEW amaze.status AS
SELECT night.started_at AS last_night_at,
       CASE WHEN night.outcome IS DISTINCT FROM 'running' THEN night.outcome
            WHEN pg_is_in_recovery() AND night.started_at > now() - interval '12 hours' THEN night.outcome
            WHEN EXISTS (SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                         WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND d.datname = current_database()
                           AND (l.classid::bigint << 32) + l.objid::bigint = x'616d617a65'::bigint) THEN night.outcome
            ELSE 'interrupted' END AS outcome,
       night.summary, night.budget_bytes, owned.*, night.planned_pct,
       (SELECT count(*) FROM amaze.held) AS held
FROM (SELECT coalesce(sum(size_bytes) FILTER (WHERE state <> 'gone'), 0)::bigint AS owned_bytes,
             count(*) FILTER (WHERE state = 'live') AS indexes,
             count(*) FILTER (WHERE state = 'live' AND verdict = 'waiting') AS unverified,
             count(*) FILTER (WHERE state NOT IN ('live', 'gone') OR state = 'live' AND trial = 'pending') AS unfinished,
             max(ended_at) FILTER (WHERE fate = 'reverted') AS last_revert_at
      FROM amaze.builds) AS owned
LEFT JOIN (SELECT * FROM amaze.nights ORDER BY night_id DESC LIMIT 1) AS night ON true;
