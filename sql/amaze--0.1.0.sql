\echo Use "CREATE EXTENSION amaze CASCADE" to load this file. \quit

-- A history that "amaze init" made is taken over. The sidecar writes to these tables as a
-- superuser, so it must be one that no ordinary role could have prepared.
DO $install$
DECLARE
    member record;
BEGIN
    IF pg_catalog.to_regnamespace('amaze') IS NULL THEN
-- include: history-1.sql
        RETURN;
    END IF;

    IF pg_catalog.to_regclass('amaze.history_format') IS NULL THEN
        RAISE EXCEPTION 'the schema "amaze" exists, and it does not hold amaze''s history'
            USING ERRCODE = 'duplicate_schema',
                  HINT = 'Rename that schema, and install the extension''s functions in another one.';
    END IF;
    IF EXISTS (SELECT FROM pg_catalog.pg_namespace n
               JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid
               JOIN pg_catalog.pg_roles r ON r.oid IN (n.nspowner, c.relowner)
               WHERE n.nspname = 'amaze' AND NOT r.rolsuper) THEN
        RAISE EXCEPTION 'the history in schema "amaze" belongs to a role that is no superuser'
            USING ERRCODE = 'insufficient_privilege',
                  HINT = 'If you trust its contents, give the schema and its tables to a superuser. Otherwise rename it.';
    END IF;

    ALTER EXTENSION amaze ADD SCHEMA amaze;
    FOR member IN
        SELECT object.type, object.identity
        FROM pg_catalog.pg_class c, pg_catalog.pg_identify_object(c.tableoid, c.oid, 0) AS object
        WHERE c.relnamespace = pg_catalog.to_regnamespace('amaze')::pg_catalog.oid
          AND c.relname IN ('history_format', 'runs', 'runs_run_id_seq', 'run_indexes', 'run_statements', 'run_steps')
    LOOP
        EXECUTE 'ALTER EXTENSION amaze ADD ' || member.type || ' ' || member.identity;
    END LOOP;
END
$install$;

SELECT pg_catalog.pg_extension_config_dump('amaze.runs', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.runs_run_id_seq', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.run_indexes', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.run_statements', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.run_steps', '');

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

CREATE FUNCTION amaze.engine_check(options jsonb)
RETURNS TABLE (prerequisite text, ok boolean, detail text, fix text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'amaze_check';

-- This must answer when the engine cannot start, so it turns that error into a row.
CREATE FUNCTION amaze_check(options jsonb DEFAULT '{}')
RETURNS TABLE (prerequisite text, ok boolean, detail text, fix text)
LANGUAGE plpgsql ROWS 10 SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $check$
#variable_conflict use_column
BEGIN
    RETURN QUERY SELECT * FROM amaze.engine_check(options);
EXCEPTION
    WHEN invalid_parameter_value THEN
        RAISE;
    WHEN OTHERS THEN
        GET STACKED DIAGNOSTICS detail = MESSAGE_TEXT, fix = PG_EXCEPTION_HINT;
        prerequisite := CASE WHEN SQLSTATE = '53400' THEN 'worker slot'
                             WHEN SQLSTATE IN ('58P01', '38000') THEN 'java'
                             WHEN left(SQLSTATE, 2) IN ('08', '28') THEN 'login'
                             ELSE 'sidecar' END;
        ok := false;
        RETURN NEXT;
        RETURN QUERY
-- include: prerequisites.sql
        ;
END
$check$;
COMMENT ON FUNCTION amaze_check IS 'each prerequisite of amaze, with the fix for one that is missing';

REVOKE ALL ON FUNCTION amaze_recommend, amaze_evaluate, amaze_candidates, amaze_explain,
    amaze_steps, amaze_check, amaze.engine_check FROM PUBLIC;
