-- The tables of the history. Both CREATE EXTENSION and "amaze init" run this file, and then history-views.sql.
-- Roles and tables are kept by name, so that the rows still mean the same after a restore.
CREATE SCHEMA amaze;
COMMENT ON SCHEMA amaze IS 'history of the amaze index advisor';

CREATE TABLE amaze.runs (
    run_id        bigserial PRIMARY KEY,
    command       text NOT NULL,
    role_name     text NOT NULL,
    started_at    timestamptz NOT NULL,
    finished_at   timestamptz NOT NULL,
    arguments     jsonb NOT NULL,
    budget_bytes  bigint,
    size_bytes    bigint NOT NULL,
    saving_pct    numeric NOT NULL,
    planned_pct   numeric NOT NULL,
    planner_calls integer NOT NULL,
    summary       text NOT NULL,
    curve         jsonb,
    drift         jsonb,
    -- The rows of amaze_diagnose for its most expensive statements.
    diagnosis     jsonb
);

CREATE TABLE amaze.run_indexes (
    run_id          bigint NOT NULL REFERENCES amaze.runs ON DELETE CASCADE,
    rank            integer NOT NULL,
    ddl             text NOT NULL,
    size_bytes      bigint,
    saving_pct      numeric,
    regression_risk real,
    reason          text NOT NULL,
    table_name      text NOT NULL,
    index_name      text NOT NULL,
    table_state     jsonb,
    -- The other rows of its run without which this index makes the workload slower.
    needs           text[],
    -- Predicted for this index alone: the time that it adds to its table's writes, and its WAL.
    write_overhead_pct numeric,
    wal_bytes_per_day  bigint,
    PRIMARY KEY (run_id, rank)
);

CREATE TABLE amaze.run_statements (
    run_id            bigint NOT NULL REFERENCES amaze.runs ON DELETE CASCADE,
    rank              integer NOT NULL,
    query             text NOT NULL,
    cost_before       double precision,
    cost_after        double precision,
    indexes_used      text[],
    skipped_because   text,
    calls             bigint NOT NULL,
    time_pct          numeric,
    total_ms          double precision,
    predicted_ms      double precision,
    role_name         text NOT NULL,
    queryid           bigint,
    planned_as        text,
    plan_before       text,
    plan_after        text,
    sketches          jsonb,
    -- The predicted time over that of today.
    time_ratio        real,
    PRIMARY KEY (run_id, rank)
);

CREATE TABLE amaze.run_steps (
    run_id        bigint NOT NULL REFERENCES amaze.runs ON DELETE CASCADE,
    rank          integer NOT NULL,
    step          integer NOT NULL,
    agent         text NOT NULL,
    mind          text NOT NULL,
    action        text NOT NULL,
    correction    text,
    model         text,
    input_tokens  integer NOT NULL,
    output_tokens integer NOT NULL,
    instructions  text,
    prompt        text,
    reply_schema  json,
    reply         text,
    legend        json,
    PRIMARY KEY (run_id, rank)
);

-- The indexes that a tuning run chose and may not build without approval. Only the latest search of each role is current.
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

-- What a run of amaze_redesign or amaze_evaluate says of each index that exists. "action" is 'drop' or 'keep'.
CREATE TABLE amaze.run_existing_indexes (
    run_id      bigint NOT NULL REFERENCES amaze.runs ON DELETE CASCADE,
    rank        integer NOT NULL,
    action      text NOT NULL,
    table_name  text NOT NULL,
    index_name  text NOT NULL,
    size_bytes  bigint NOT NULL,
    reason      text NOT NULL,
    ddl         text,
    undo        text,
    saving_pct  numeric,
    -- What must still be true when the index is dropped. See PlannedDrop.
    basis       jsonb,
    PRIMARY KEY (run_id, rank)
);

-- One row for each index that amaze_apply has begun to take away for a redesign. It outlives its run.
-- "drop_id" comes from the sequence of amaze.builds, and is the build_id of its row in amaze.hidings.
CREATE TABLE amaze.drops (
    drop_id     bigint PRIMARY KEY,
    run_id      bigint NOT NULL,
    table_name  text NOT NULL,
    index_name  text NOT NULL,
    -- 'hidden', 'dropping', 'dropped', 'restoring' or 'restored'. An index that stays is 'needed' if a statement
    -- was slower without it, and else 'kept'.
    state       text NOT NULL,
    detail      text,
    started_at  timestamptz NOT NULL,
    due_at      timestamptz,
    ended_at    timestamptz,
    size_bytes  bigint NOT NULL,
    basis       jsonb NOT NULL,
    -- All that its rebuild needs, and the comment that it has while it is hidden.
    definition  jsonb NOT NULL,
    comment     text,
    -- pg_stat_statements at "started_at". Of the indexes that were hidden together the first has it, and the others name that one.
    counters    jsonb,
    counters_id bigint
);

CREATE TABLE amaze.workloads (
    owner_name text NOT NULL,
    name       text NOT NULL,
    created_at timestamptz NOT NULL,
    saved_at   timestamptz NOT NULL,
    PRIMARY KEY (owner_name, name)
);

-- The figures are totals over all saves. The role comes from pg_stat_statements only where "recorded" is true.
CREATE TABLE amaze.workload_statements (
    owner_name  text NOT NULL,
    name        text NOT NULL,
    digest      text NOT NULL,
    recorded    boolean NOT NULL,
    query       text NOT NULL,
    calls       bigint NOT NULL,
    total_ms    double precision,
    rows        double precision,
    blocks      double precision,
    queryid     bigint,
    toplevel    boolean NOT NULL,
    role_name   text NOT NULL,
    search_path text,
    example     text,
    PRIMARY KEY (owner_name, name, digest),
    FOREIGN KEY (owner_name, name) REFERENCES amaze.workloads ON DELETE CASCADE ON UPDATE CASCADE
);

-- What each source held when it was last saved, so that the next save adds only what is new.
CREATE TABLE amaze.workload_sources (
    owner_name text NOT NULL,
    name       text NOT NULL,
    source     text NOT NULL,
    server     text,
    revision   bigint NOT NULL,
    counters   json NOT NULL,
    PRIMARY KEY (owner_name, name, source),
    FOREIGN KEY (owner_name, name) REFERENCES amaze.workloads ON DELETE CASCADE ON UPDATE CASCADE
);

-- One row for each index that amaze has begun to build. It outlives its run, which users may delete.
CREATE TABLE amaze.builds (
    build_id      bigserial PRIMARY KEY,
    run_id        bigint NOT NULL,
    role_name     text NOT NULL,
    schema_name   text NOT NULL,
    table_name    text NOT NULL,
    index_name    text NOT NULL,
    ddl           text NOT NULL,
    work_name     text NOT NULL,
    comment       text NOT NULL,
    state         text NOT NULL,
    verdict       text,
    fate          text,
    detail        text,
    started_at    timestamptz NOT NULL,
    built_at      timestamptz,
    used_at       timestamptz,
    ended_at      timestamptz,
    barred_until  timestamptz,
    table_oid     bigint NOT NULL,
    index_oid     bigint,
    table_rows    double precision NOT NULL,
    built_bytes   bigint,
    size_bytes    bigint,
    scans         bigint,
    predicted_pct numeric,
    verified_pct  numeric,
    gains         jsonb NOT NULL,
    awaits_group  boolean,
    -- The kinds of hazard that it is allowed to have. NULL until amaze has examined it.
    hazards           text[],
    unapproved_hazard text,
    -- Why it has no other hazard: these constraints and indexes, and this much room in its largest entry.
    constraints       text[],
    spare_bytes       bigint,
    function_digest   text,
    -- "scans" and "entries_read" are the index's counters at "counted_at". Scans before "uncounted_at" may
    -- be missing from them. "entries_read" is NULL where statements since then may be unrecorded.
    entries_read      bigint,
    counted_at        timestamptz,
    uncounted_at      timestamptz,
    uncounted_because text,
    -- 'pending' while it is hidden from all statements, and then 'proved', 'untried' or 'rejected'. NULL without a trial.
    trial             text,
    proved_pct        numeric,
    -- True if a run has advised it and somebody else has built it. Its state is 'gone' from the start, since it
    -- is not amaze's, and "ended_at" is NULL for as long as it exists.
    by_migration      boolean
);

-- Each step and each outcome of building, verifying and dropping an index.
CREATE TABLE amaze.journal (
    entry_id   bigserial PRIMARY KEY,
    noted_at   timestamptz NOT NULL,
    role_name  text NOT NULL,
    run_id     bigint NOT NULL,
    table_name text NOT NULL,
    index_name text NOT NULL,
    is_step    boolean NOT NULL,
    action     text NOT NULL,
    detail     text NOT NULL
);

-- One row for each tuning run. "routine" is the fingerprint of the workload at its last full search.
CREATE TABLE amaze.nights (
    night_id     bigserial PRIMARY KEY,
    role_name    text NOT NULL,
    started_at   timestamptz NOT NULL,
    finished_at  timestamptz,
    outcome      text NOT NULL,
    summary      text,
    arguments    jsonb NOT NULL,
    budget_bytes bigint,
    owned_bytes  bigint,
    run_id       bigint,
    routine      json,
    planned_pct  numeric
);

-- A row allows tuning runs to build indexes with a hazard on the tables that its role owns. NULL means any.
CREATE TABLE amaze.approvals (
    approved_at timestamptz NOT NULL,
    role_name   text NOT NULL,
    hazard      text,
    table_name  text,
    column_name text,
    expression  text
);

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

-- The replicas that amaze_replica_add has registered. A conninfo holds no password.
CREATE TABLE amaze.replicas (
    name     text PRIMARY KEY,
    conninfo text NOT NULL,
    added_at timestamptz NOT NULL
);

-- What amaze last saw of each replica, also of one that only --replica has named.
CREATE TABLE amaze.replica_readings (
    name               text PRIMARY KEY,
    seen_at            timestamptz NOT NULL,
    -- Its names in amaze.servers, and what changes when its counters of scans or of statements are lost.
    known_as           text[],
    scan_counters      text,
    statement_counters text,
    -- As in amaze.traffic_reading.
    read_at            timestamptz,
    source             text,
    counters           json
);

-- What pg_stat_statements counted between two readings. A period is quiet if amaze changed no index in it.
CREATE TABLE amaze.traffic_periods (
    ended_at timestamptz PRIMARY KEY,
    began_at timestamptz NOT NULL,
    era      bigint NOT NULL,
    quiet    boolean NOT NULL,
    figures  jsonb NOT NULL
);

CREATE TABLE amaze.traffic_statements (
    key      text PRIMARY KEY,
    toplevel boolean NOT NULL,
    query    text NOT NULL,
    -- "shape" is the same for texts that differ only in their values and in the lengths of their lists. "repeats" is
    -- that length, or NULL for a row that stands for all lengths. A row without a shape is from format 3,
    -- and the next reading of pg_stat_statements normalises its text.
    shape    text,
    repeats  integer
);

-- The counters of pg_stat_statements at the last reading.
CREATE TABLE amaze.traffic_reading (
    only_row boolean PRIMARY KEY CHECK (only_row),
    read_at  timestamptz NOT NULL,
    source   text NOT NULL,
    era      bigint NOT NULL,
    counters json NOT NULL,
    -- The scan counters of the tables whose name is in several schemas, as the last tuning run read them.
    table_scans json
);

-- What verification has measured of a statement: its time after a run's indexes over its time before.
CREATE TABLE amaze.outcomes (
    outcome_id bigserial PRIMARY KEY,
    noted_at   timestamptz NOT NULL,
    run_id     bigint NOT NULL,
    queryid    bigint NOT NULL,
    role_name  text NOT NULL,
    sketches   jsonb NOT NULL,
    ratio      double precision NOT NULL,
    UNIQUE (run_id, queryid, role_name)
);

-- The regression indicator, as amaze_train has adapted it.
CREATE TABLE amaze.model (
    only_row        boolean PRIMARY KEY CHECK (only_row),
    trained_at      timestamptz NOT NULL,
    last_outcome_id bigint NOT NULL,
    model           bytea NOT NULL
);
