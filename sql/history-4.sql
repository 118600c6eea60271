-- From format 3 to format 4, which adds hazards and their approval, the evidence that an index is in use,
-- and how much of the workload a night has seen.
-- Both the extension and "amaze init" run this file, with only pg_catalog in the search path.

-- The other rows of its run without which an index makes the workload slower.
ALTER TABLE amaze.run_indexes ADD needs text[];

ALTER TABLE amaze.nights ADD planned_pct numeric;

ALTER TABLE amaze.builds
    ADD awaits_group boolean,
    -- The kinds of hazard that it is allowed to have. NULL until amaze has examined it.
    ADD hazards text[],
    ADD unapproved_hazard text,
    -- Why it has no other hazard: these constraints and indexes, and this much room in its largest entry.
    ADD constraints text[],
    ADD spare_bytes bigint,
    ADD function_digest text;

-- "scans" and "entries_read" are the index's counters at "counted_at". Scans before "uncounted_at" may
-- be missing from them. "entries_read" is NULL where statements since then may be unrecorded.
ALTER TABLE amaze.builds
    ADD entries_read bigint, ADD counted_at timestamptz, ADD uncounted_at timestamptz, ADD uncounted_because text;

-- The servers that may scan this database's indexes: the primary, and each replica that amaze has found.
-- A DBA may add, change and delete the rows of replicas. "counters" and "starts" are the primary's:
-- what identifies its scan counters, and each start of the server that amaze has seen.
CREATE TABLE amaze.servers (
    name         text PRIMARY KEY,
    kind         text NOT NULL DEFAULT 'standby' CHECK (kind IN ('primary', 'standby', 'slot', 'workload')),
    serves_reads boolean NOT NULL DEFAULT true,
    seen_at      timestamptz,
    counters     text,
    starts       text[]
);

-- Texts with one shape differ only in their values and in the lengths of their lists. "repeats" is
-- that length, or NULL for a row that stands for all lengths. A row without a shape is from format 3,
-- and the next reading of pg_stat_statements normalises its text.
ALTER TABLE amaze.traffic_statements ADD shape text, ADD repeats integer;

-- The scan counters of the tables whose name is in several schemas, as the last night read them.
ALTER TABLE amaze.traffic_reading ADD table_scans json;

-- What a night wanted and may not build unattended. Only the latest search of each role is current.
CREATE TABLE amaze.held_indexes (
    run_id      bigint NOT NULL REFERENCES amaze.runs ON DELETE CASCADE,
    rank        integer NOT NULL,
    ddl         text NOT NULL,
    size_bytes  bigint,
    saving_pct  numeric,
    hazard      text NOT NULL,
    reason      text NOT NULL,
    table_name  text NOT NULL,
    index_name  text NOT NULL,
    table_state jsonb,
    is_current  boolean NOT NULL,
    PRIMARY KEY (run_id, rank)
);

-- A row allows nights to build indexes with a hazard on the tables that its role owns. NULL means any.
CREATE TABLE amaze.approvals (
    approved_at timestamptz NOT NULL,
    role_name   text NOT NULL,
    hazard      text,
    table_name  text,
    column_name text,
    expression  text
);

CREATE VIEW amaze.held AS
SELECT run_id, index_name, ddl, saving_pct, hazard, table_name, size_bytes, false AS built
FROM amaze.held_indexes h
WHERE is_current AND NOT EXISTS (
    SELECT FROM amaze.builds b WHERE b.ddl = h.ddl AND b.state <> 'gone' AND b.built_at IS NOT NULL)
UNION ALL
SELECT run_id, index_name, ddl, coalesce(verified_pct, predicted_pct), unapproved_hazard, table_name, size_bytes, true
FROM amaze.builds WHERE state = 'live' AND unapproved_hazard IS NOT NULL;

-- Each index in the catalog that belongs to a build: the finished one, a part of an unfinished one, or a
-- copy. REINDEX makes copies, and so do DETACH PARTITION and CREATE TABLE LIKE, whose copies keep the comment.
-- The digest covers the functions that it calls, and those that they name.
CREATE VIEW amaze.build_members AS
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

-- A night holds an advisory lock for as long as it lives. A standby does not see that lock.
CREATE OR REPLACE VIEW amaze.status AS
SELECT night.started_at AS last_night_at,
       CASE WHEN night.outcome <> 'running' THEN night.outcome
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
             count(*) FILTER (WHERE state NOT IN ('live', 'gone')) AS unfinished,
             max(ended_at) FILTER (WHERE fate = 'reverted') AS last_revert_at
      FROM amaze.builds) AS owned
LEFT JOIN (SELECT * FROM amaze.nights ORDER BY night_id DESC LIMIT 1) AS night ON true;

CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version, 4 AS revision;
