\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

CREATE OR REPLACE FUNCTION amaze_check(options jsonb DEFAULT '{}')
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
                             WHEN SQLSTATE = '55000' THEN 'host'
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

-- The PL/Java host.

CREATE FUNCTION amaze.loader_jar() RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'amaze_loader_jar';
CREATE FUNCTION amaze.java_program() RETURNS text LANGUAGE c AS 'MODULE_PATHNAME', 'amaze_java_program';

-- Whether one of HypoPG's functions gives any row. An older HypoPG lacks some of them.
CREATE FUNCTION amaze.call_hypopg(name text, OUT answered boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    call text := (SELECT format('%s.%I()', extnamespace::regnamespace, name)
                  FROM pg_extension WHERE extname = 'hypopg');
BEGIN
    answered := false;
    IF to_regprocedure(call) IS NOT NULL THEN
        EXECUTE 'SELECT count(*) > 0 FROM ' || call INTO answered;
    END IF;
END $$;

-- Why the engine must not work in this session, or ''. An ordinary role's temporary view could stand
-- in for a table in another role's statement, and would then run with that role's rights.
CREATE FUNCTION amaze.pljava_obstacle() RETURNS text
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' AS $$
    SELECT CASE
        WHEN current_setting('transaction_read_only')::boolean THEN 'its transaction is read-only'
        WHEN amaze.call_hypopg('hypopg') OR amaze.call_hypopg('hypopg_hidden_indexes')
            THEN 'it has hypothetical or hidden indexes of its own'
        WHEN pg_my_temp_schema() <> 0 AND EXISTS (
                SELECT FROM pg_type t JOIN pg_roles r ON r.oid = t.typowner
                WHERE t.typnamespace = pg_my_temp_schema() AND NOT r.rolsuper)
            THEN 'it has temporary objects of a role that is no superuser'
        ELSE '' END
$$;

-- HypoPG's state outlives a rollback.
CREATE FUNCTION amaze.pljava_tidy() RETURNS boolean LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    SELECT amaze.call_hypopg('hypopg_reset');
    SELECT amaze.call_hypopg('hypopg_unhide_all_indexes');
$$;

-- include: pljava-setup-1.sql

REVOKE ALL ON FUNCTION amaze_pljava_setup, amaze.pljava_jvm, amaze.pljava_vmoptions, amaze.pljava_set,
    amaze.loader_jar, amaze.java_program, amaze.call_hypopg, amaze.pljava_obstacle, amaze.pljava_tidy
    FROM PUBLIC;

-- Saved workloads. A history that "amaze init" made may have their tables already, and the script
-- before this one has checked who owns them.
DO $migrate$
DECLARE
    found_format integer := (SELECT version FROM amaze.history_format);
BEGIN
    IF found_format = 1 THEN
-- include: history-2.sql
    ELSIF found_format = 2 THEN
        ALTER EXTENSION amaze ADD TABLE amaze.workloads;
        ALTER EXTENSION amaze ADD TABLE amaze.workload_statements;
        ALTER EXTENSION amaze ADD TABLE amaze.workload_sources;
    ELSE
        RAISE EXCEPTION 'the history has format %, which is from a later amaze', found_format
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Upgrade this installation of amaze.';
    END IF;
END
$migrate$;

SELECT pg_catalog.pg_extension_config_dump('amaze.workloads', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.workload_statements', '');
SELECT pg_catalog.pg_extension_config_dump('amaze.workload_sources', '');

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

CREATE FUNCTION amaze_unused(options jsonb DEFAULT '{}')
RETURNS TABLE (ddl text, size_bytes bigint, kind text, scans bigint, reason text,
               table_name text, index_name text, covered_by text, definition text)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_unused IS 'the indexes worth dropping, with the evidence';

REVOKE ALL ON FUNCTION amaze_workload_save, amaze_workload_add, amaze_workload_drop,
    amaze_workload_list, amaze_unused FROM PUBLIC;
