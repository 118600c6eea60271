\echo Use "CREATE EXTENSION amaze CASCADE" to load this file. \quit

-- The history is created, or else the one that "amaze init" made is taken over. The sidecar writes to
-- these tables as a superuser, so it must be one that no ordinary role could have prepared.
DO $schema$
DECLARE
    extension_path constant text := pg_catalog.current_setting('search_path');
BEGIN
    SET LOCAL search_path = pg_catalog, pg_temp;
    IF to_regnamespace('amaze') IS NULL THEN
-- include: history-tables.sql
-- include: history-views.sql
    ELSIF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass('amaze.history_format') AND attname = 'revision') THEN
        RAISE EXCEPTION 'the schema "amaze" exists, and it does not hold amaze''s history'
            USING ERRCODE = 'duplicate_schema',
                  HINT = 'Rename that schema, and install the extension''s functions in another one.';
    ELSIF EXISTS (SELECT FROM pg_namespace n
                  JOIN pg_class c ON c.relnamespace = n.oid
                  JOIN pg_roles r ON r.oid IN (n.nspowner, c.relowner)
                  WHERE n.nspname = 'amaze' AND NOT r.rolsuper) THEN
        RAISE EXCEPTION 'the history in schema "amaze" belongs to a role that is no superuser'
            USING ERRCODE = 'insufficient_privilege',
                  HINT = 'If you trust its contents, give the schema and its tables to a superuser. Otherwise rename it.';
    ELSE
        ALTER EXTENSION amaze ADD SCHEMA amaze;
    END IF;
    PERFORM set_config('search_path', extension_path, true);
END
$schema$;

-- Advice.

CREATE FUNCTION amaze_recommend(
    budget      text,
    queries     text[]   DEFAULT NULL,
    workload    text     DEFAULT NULL,
    advisor     text     DEFAULT 'amaze',
    max_indexes integer  DEFAULT NULL,
    time_limit  interval DEFAULT '5 min',
    options     jsonb    DEFAULT '{}')
RETURNS TABLE (ddl text, size_bytes bigint, saving_pct numeric, regression_risk real,
               reason text, table_name text, index_name text, run_id bigint)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_recommend IS 'the indexes that save the most workload time within a budget';

CREATE FUNCTION amaze_evaluate(
    indexes  text[],
    queries  text[] DEFAULT NULL,
    workload text   DEFAULT NULL,
    options  jsonb  DEFAULT '{}')
RETURNS TABLE (ddl text, size_bytes bigint, saving_pct numeric, regression_risk real,
               reason text, table_name text, index_name text, run_id bigint)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_evaluate IS 'what each of these CREATE INDEX statements would save';

CREATE FUNCTION amaze_candidates(
    queries  text[] DEFAULT NULL,
    workload text   DEFAULT NULL,
    options  jsonb  DEFAULT '{}')
RETURNS TABLE (table_name text, column_name text, operators text[], cardinality bigint,
               distribution jsonb, size_bytes bigint, utility double precision,
               saving_pct numeric, statements integer)
LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_candidates IS 'the columns that the workload filters, joins, groups or sorts by';

CREATE FUNCTION amaze_assess(
    budget      text,
    queries     text[]   DEFAULT NULL,
    workload    text     DEFAULT NULL,
    advisor     text     DEFAULT 'amaze',
    max_indexes integer  DEFAULT NULL,
    time_limit  interval DEFAULT '5 min',
    options     jsonb    DEFAULT '{}')
RETURNS TABLE (drift text, search text, saving_pct numeric, drifted_saving_pct numeric, kept_pct numeric,
               readvised_saving_pct numeric, iudr numeric, note text, worst_edit text, edits jsonb,
               run_id bigint)
LANGUAGE c ROWS 6 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_assess IS 'how much of the advice''s saving survives when the statements drift';

CREATE FUNCTION amaze_unused(options jsonb DEFAULT '{}')
RETURNS TABLE (ddl text, size_bytes bigint, kind text, scans bigint, reason text,
               table_name text, index_name text, covered_by text, definition text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_unused IS 'the indexes worth dropping, with the evidence';

-- Stored runs.

CREATE FUNCTION amaze_explain(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (query text, cost_before double precision, cost_after double precision,
               indexes_used text[], skipped_because text, calls bigint, time_pct numeric,
               total_ms double precision, predicted_ms double precision, role_name text,
               queryid bigint, planned_as text)
LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_explain IS 'what a run found for each statement';

CREATE FUNCTION amaze_steps(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (step integer, agent text, mind text, action text, correction text, model text,
               input_tokens integer, output_tokens integer)
LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_steps IS 'what each agent did at each step of a run';

CREATE FUNCTION amaze_report(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_report IS 'a run and the tuning history, as one HTML page';

CREATE FUNCTION amaze_prompts(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (step integer, agent text, instructions text, prompt text, reply_schema json, reply text,
               legend json)
LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_prompts IS 'what a language model was asked in a run, and what it answered';

-- Saved workloads.

CREATE FUNCTION amaze_workload_save(name text, options jsonb DEFAULT '{}')
RETURNS TABLE (workload text, statements bigint, calls bigint, total_ms double precision,
               owner text, created_at timestamptz, saved_at timestamptz)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_workload_save IS 'adds to a saved workload what pg_stat_statements has counted since the last save';

CREATE FUNCTION amaze_workload_add(name text, query text, calls bigint DEFAULT 1, options jsonb DEFAULT '{}')
RETURNS TABLE (workload text, statements bigint, calls bigint, total_ms double precision,
               owner text, created_at timestamptz, saved_at timestamptz)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_workload_add IS 'adds a statement to a saved workload';

CREATE FUNCTION amaze_workload_drop(name text, options jsonb DEFAULT '{}')
RETURNS TABLE (workload text, statements bigint, calls bigint, total_ms double precision,
               owner text, created_at timestamptz, saved_at timestamptz)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_workload_drop IS 'removes a saved workload';

CREATE FUNCTION amaze_workload_list(options jsonb DEFAULT '{}')
RETURNS TABLE (workload text, statements bigint, calls bigint, total_ms double precision,
               owner text, created_at timestamptz, saved_at timestamptz)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_workload_list IS 'the saved workloads';

-- Building and verifying indexes. The procedures commit, so they can be neither SECURITY DEFINER nor carry a SET clause.

CREATE PROCEDURE amaze_apply(run_id bigint, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_apply IS 'builds the indexes of a run, without blocking writes';

CREATE PROCEDURE amaze_revert(run_id bigint, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_revert IS 'drops the indexes that amaze built for a run';

CREATE PROCEDURE amaze_verify(options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_verify IS 'checks that amaze''s indexes have helped, and drops those that did harm';

CREATE PROCEDURE amaze_tune(budget text, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_tune IS 'one tuning run: verify, revert, recommend and apply';

CREATE FUNCTION amaze_schedule(cron text, budget text, options jsonb DEFAULT '{}')
RETURNS TABLE (job_id bigint, schedule text, command text, role_name text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_schedule IS 'has pg_cron call amaze_tune in this database';

CREATE FUNCTION amaze_unschedule(options jsonb DEFAULT '{}')
RETURNS TABLE (job_id bigint, schedule text, command text, role_name text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_unschedule IS 'removes the job that amaze_schedule made';

CREATE FUNCTION amaze_train(options jsonb DEFAULT '{}')
RETURNS TABLE (outcomes integer, held_out integer, loss_before numeric, loss_after numeric, kept boolean)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_train IS 'adapts the regression indicator to what verification has measured here';

-- Prerequisites.

CREATE FUNCTION amaze.engine_check(options jsonb)
RETURNS TABLE (prerequisite text, ok boolean, detail text, fix text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'amaze_check';

-- include: check.sql
COMMENT ON FUNCTION amaze_check IS 'each prerequisite of amaze, with the fix for one that is missing';

REVOKE ALL ON ROUTINE amaze_recommend, amaze_evaluate, amaze_candidates, amaze_assess, amaze_unused,
    amaze_explain, amaze_steps, amaze_report, amaze_prompts,
    amaze_workload_save, amaze_workload_add, amaze_workload_drop, amaze_workload_list,
    amaze_apply, amaze_revert, amaze_verify, amaze_tune, amaze_schedule, amaze_unschedule, amaze_train,
    amaze_check, amaze.engine_check FROM PUBLIC;

-- include: diagnose.sql

-- include: redesign.sql

-- include: samples.sql

-- include: replicas.sql

-- include: pljava.sql

SET LOCAL search_path = pg_catalog, pg_temp;

-- include: history-in-extension.sql

-- include: hiding.sql

-- include: kept-plans.sql

-- include: event-triggers.sql
