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
