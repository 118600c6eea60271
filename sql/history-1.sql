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
