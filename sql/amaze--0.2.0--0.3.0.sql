\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

-- A history that "amaze init" made may have these tables already, and the first script has checked
-- who owns them.
DO $migrate$
DECLARE
    member record;
    found_revision text := (SELECT pg_catalog.to_jsonb(f) ->> 'revision' FROM amaze.history_format f);
BEGIN
    IF found_revision IS NULL THEN
-- include: history-3.sql
    END IF;
    FOR member IN
        SELECT c.oid, c.relkind, object.type, object.identity
        FROM pg_catalog.pg_class c, pg_catalog.pg_identify_object(c.tableoid, c.oid, 0) AS object
        WHERE c.relnamespace = pg_catalog.to_regnamespace('amaze')::pg_catalog.oid
          AND c.relname IN ('builds', 'builds_build_id_seq', 'journal', 'journal_entry_id_seq', 'nights',
                            'nights_night_id_seq', 'traffic_periods', 'traffic_statements', 'traffic_reading',
                            'outcomes', 'outcomes_outcome_id_seq', 'model', 'indexes', 'savings', 'status')
    LOOP
        IF found_revision IS NOT NULL THEN
            EXECUTE 'ALTER EXTENSION amaze ADD ' || member.type || ' ' || member.identity;
        END IF;
        IF member.relkind <> 'v' THEN
            PERFORM pg_catalog.pg_extension_config_dump(member.oid, '');
        END IF;
    END LOOP;
END
$migrate$;

-- These commit, so they can be neither SECURITY DEFINER nor carry a SET clause.

CREATE PROCEDURE amaze_apply(run_id bigint, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_apply IS 'builds the indexes of a run, without blocking writes';

CREATE PROCEDURE amaze_revert(run_id bigint, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_revert IS 'drops the indexes that amaze built for a run';

CREATE PROCEDURE amaze_verify(options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_verify IS 'checks that amaze''s indexes have helped, and drops those that did harm';

CREATE PROCEDURE amaze_tune(budget text, options jsonb DEFAULT '{}') LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON PROCEDURE amaze_tune IS 'one night''s work: verify, revert, recommend and apply';

CREATE FUNCTION amaze_schedule(cron text, budget text, options jsonb DEFAULT '{}')
RETURNS TABLE (job_id bigint, schedule text, command text, role_name text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_schedule IS 'has pg_cron call amaze_tune in this database';

CREATE FUNCTION amaze_unschedule(options jsonb DEFAULT '{}')
RETURNS TABLE (job_id bigint, schedule text, command text, role_name text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_unschedule IS 'removes the job that amaze_schedule made';

CREATE FUNCTION amaze_report(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS text LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_report IS 'a run and the nights, as one HTML page';

CREATE FUNCTION amaze_prompts(run_id bigint DEFAULT NULL, options jsonb DEFAULT '{}')
RETURNS TABLE (step integer, agent text, instructions text, prompt text, reply_schema json, reply text,
               legend json)
LANGUAGE c AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_prompts IS 'what a language model was asked in a run, and what it answered';

CREATE FUNCTION amaze_train(options jsonb DEFAULT '{}')
RETURNS TABLE (outcomes integer, held_out integer, loss_before numeric, loss_after numeric, kept boolean)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_train IS 'adapts the regression indicator to what verification has measured here';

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

REVOKE ALL ON ROUTINE amaze_apply, amaze_revert, amaze_verify, amaze_tune, amaze_schedule,
    amaze_unschedule, amaze_report, amaze_prompts, amaze_train, amaze_assess FROM PUBLIC;
