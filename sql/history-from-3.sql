-- Turns the tables of history format 3 (version 0.3.0) into those of history-tables.sql, which explains them.
-- Both the extension and "amaze init" run this file, and then history-views.sql.
ALTER TABLE amaze.run_indexes ADD needs text[], ADD write_overhead_pct numeric, ADD wal_bytes_per_day bigint;

ALTER TABLE amaze.run_statements ADD time_ratio real;

ALTER TABLE amaze.nights ADD planned_pct numeric;

ALTER TABLE amaze.runs ADD diagnosis jsonb;

ALTER TABLE amaze.builds
    ADD awaits_group boolean,
    ADD hazards text[],
    ADD unapproved_hazard text,
    ADD constraints text[],
    ADD spare_bytes bigint,
    ADD function_digest text;

ALTER TABLE amaze.builds
    ADD entries_read bigint, ADD counted_at timestamptz, ADD uncounted_at timestamptz, ADD uncounted_because text;

ALTER TABLE amaze.builds ADD trial text, ADD proved_pct numeric, ADD by_migration boolean;

CREATE TABLE amaze.servers (
    name         text PRIMARY KEY,
    kind         text NOT NULL DEFAULT 'standby' CHECK (kind IN ('primary', 'standby', 'slot', 'workload')),
    serves_reads boolean NOT NULL DEFAULT true,
    seen_at      timestamptz,
    counters     text,
    starts       text[]
);

CREATE TABLE amaze.replicas (
    name     text PRIMARY KEY,
    conninfo text NOT NULL,
    added_at timestamptz NOT NULL
);

CREATE TABLE amaze.replica_readings (
    name               text PRIMARY KEY,
    seen_at            timestamptz NOT NULL,
    known_as           text[],
    scan_counters      text,
    statement_counters text,
    read_at            timestamptz,
    source             text,
    counters           json
);

ALTER TABLE amaze.traffic_statements ADD shape text, ADD repeats integer;

ALTER TABLE amaze.traffic_reading ADD table_scans json;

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
    basis       jsonb,
    PRIMARY KEY (run_id, rank)
);

CREATE TABLE amaze.drops (
    drop_id     bigint PRIMARY KEY,
    run_id      bigint NOT NULL,
    table_name  text NOT NULL,
    index_name  text NOT NULL,
    state       text NOT NULL,
    detail      text,
    started_at  timestamptz NOT NULL,
    due_at      timestamptz,
    ended_at    timestamptz,
    size_bytes  bigint NOT NULL,
    basis       jsonb NOT NULL,
    definition  jsonb NOT NULL,
    comment     text,
    counters    jsonb,
    counters_id bigint
);

CREATE TABLE amaze.approvals (
    approved_at timestamptz NOT NULL,
    role_name   text NOT NULL,
    hazard      text,
    table_name  text,
    column_name text,
    expression  text
);
