-- The history as "amaze init" of version 0.3.0 created it: its three files, joined and otherwise unchanged.
-- The history, in format 1. Both CREATE EXTENSION and "amaze init" run this file.
-- Roles and tables are kept by name, so that the rows still mean the same after a restore.
CREATE SCHEMA amaze;
COMMENT ON SCHEMA amaze IS 'history of the amaze index advisor';

CREATE VIEW amaze.history_format AS SELECT 1 AS version;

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
    summary       text NOT NULL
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
    PRIMARY KEY (run_id, rank)
);
-- From format 1 to format 2, which adds saved workloads. Both the extension and "amaze init" run this file.
CREATE TABLE amaze.workloads (
    owner_name text NOT NULL,
    name       text NOT NULL,
    created_at timestamptz NOT NULL,
    saved_at   timestamptz NOT NULL,
    PRIMARY KEY (owner_name, name)
);

-- The figures are totals over all saves. Only where "recorded" is true has a server vouched for the role.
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

CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version;
-- From format 2 to format 3, which adds the indexes that amaze builds, its nights, what a report
-- shows, an assessment's findings, a language model's prompts, and what the regression indicator learns.
-- Both the extension and "amaze init" run this file.
ALTER TABLE amaze.runs ADD curve jsonb, ADD drift jsonb;
ALTER TABLE amaze.run_indexes ADD table_state jsonb;
ALTER TABLE amaze.run_statements ADD plan_before text, ADD plan_after text, ADD sketches jsonb;
ALTER TABLE amaze.run_steps
    ADD instructions text, ADD prompt text, ADD reply_schema json, ADD reply text, ADD legend json;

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
    gains         jsonb NOT NULL
);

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
    routine      json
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
    query    text NOT NULL
);

CREATE TABLE amaze.traffic_reading (
    only_row boolean PRIMARY KEY CHECK (only_row),
    read_at  timestamptz NOT NULL,
    source   text NOT NULL,
    era      bigint NOT NULL,
    counters json NOT NULL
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

CREATE TABLE amaze.model (
    only_row        boolean PRIMARY KEY CHECK (only_row),
    trained_at      timestamptz NOT NULL,
    last_outcome_id bigint NOT NULL,
    model           bytea NOT NULL
);

CREATE VIEW amaze.indexes AS
SELECT table_name, index_name, run_id, state, verdict, size_bytes, built_at, used_at,
       predicted_pct, verified_pct, detail
FROM amaze.builds WHERE state <> 'gone';

CREATE VIEW amaze.savings AS
SELECT run_id, role_name, min(built_at) AS built_at, count(*) AS indexes,
       count(*) FILTER (WHERE fate = 'reverted') AS reverted,
       sum(predicted_pct) AS predicted_pct, sum(verified_pct) AS verified_pct
FROM (SELECT DISTINCT ON (run_id, ddl) * FROM amaze.builds WHERE built_at IS NOT NULL
      ORDER BY run_id, ddl, built_at DESC) AS latest
GROUP BY run_id, role_name;

CREATE VIEW amaze.status AS
SELECT night.started_at AS last_night_at, night.outcome, night.summary, night.budget_bytes, owned.*
FROM (SELECT coalesce(sum(size_bytes) FILTER (WHERE state <> 'gone'), 0)::bigint AS owned_bytes,
             count(*) FILTER (WHERE state = 'live') AS indexes,
             count(*) FILTER (WHERE state = 'live' AND verdict = 'waiting') AS unverified,
             count(*) FILTER (WHERE state NOT IN ('live', 'gone')) AS unfinished,
             max(ended_at) FILTER (WHERE fate = 'reverted') AS last_revert_at
      FROM amaze.builds) AS owned
LEFT JOIN (SELECT * FROM amaze.nights ORDER BY night_id DESC LIMIT 1) AS night ON true;

-- "version" is the oldest format whose programs can still use this history, and so it stays while
-- a format only adds. "revision" is the format itself.
CREATE OR REPLACE VIEW amaze.history_format AS SELECT 2 AS version, 3 AS revision;
