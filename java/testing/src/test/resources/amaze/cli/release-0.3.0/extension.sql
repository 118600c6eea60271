-- The extension as version 0.3.0 installed it: its three scripts, joined and otherwise unchanged.
\echo Use "CREATE EXTENSION amaze CASCADE" to load this file. \quit

-- A history that "amaze init" made is taken over. The sidecar writes to these tables as a
-- superuser, so it must be one that no ordinary role could have prepared.
DO $install$
DECLARE
    member record;
BEGIN
    IF pg_catalog.to_regnamespace('amaze') IS NULL THEN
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
-- What amaze needs of the server. Both amaze_check() and the engine run this query.
WITH state AS (
    SELECT (SELECT extversion FROM pg_extension WHERE extname = 'hypopg') AS hypopg,
           (SELECT extversion FROM pg_extension WHERE extname = 'pg_stat_statements') AS statements,
           (SELECT reset_val FROM pg_settings WHERE name = 'pg_stat_statements.track') AS track,
           current_setting('compute_query_id', true) AS query_ids
), facts (prerequisite, ok, good, bad, fix) AS (
    SELECT fact.* FROM state, LATERAL (VALUES
        ('server version', current_setting('server_version_num')::integer >= 140000,
         'PostgreSQL ' || current_setting('server_version'),
         'PostgreSQL ' || current_setting('server_version') || ' is too old for amaze',
         'Use PostgreSQL 14 or later.'),
        ('primary', NOT pg_is_in_recovery(),
         'this server is not a standby',
         'this server is a standby, where amaze cannot plan statements with their own roles'' rights',
         'Run amaze on the primary.'),
        ('hypopg', hypopg IS NOT NULL,
         'version ' || hypopg,
         'the extension hypopg is not installed in this database',
         'Install its package (Debian: postgresql-' || current_setting('server_version_num')::integer / 10000
             || '-hypopg), then run CREATE EXTENSION hypopg.'),
        ('pg_stat_statements preloaded', track IS NOT NULL,
         'it is in shared_preload_libraries',
         'pg_stat_statements is not preloaded, so the server records no workload',
         'Add pg_stat_statements to shared_preload_libraries and restart the server. '
             || 'Until then, pass the statements in the queries argument.'),
        ('pg_stat_statements version',
         coalesce(string_to_array(statements, '.')::integer[] >= ARRAY[1, 9], false),
         'version ' || statements,
         coalesce('pg_stat_statements is out of date: it has version ' || statements || ', and amaze needs 1.9',
                  'the extension pg_stat_statements is not installed in this database'),
         CASE WHEN statements IS NULL THEN 'Run CREATE EXTENSION pg_stat_statements.'
              ELSE 'Run ALTER EXTENSION pg_stat_statements UPDATE.' END),
        ('pg_stat_statements tracking', coalesce(track <> 'none' AND query_ids <> 'off', false),
         'pg_stat_statements.track is ' || track,
         'pg_stat_statements is not recording statements',
         'Preload it, set pg_stat_statements.track to top or all, and set compute_query_id to auto or on.')
    ) AS fact
)
SELECT facts.prerequisite, facts.ok,
       CASE WHEN facts.ok THEN good ELSE bad END AS detail,
       CASE WHEN NOT facts.ok THEN facts.fix END AS fix
FROM facts
        ;
END
$check$;
COMMENT ON FUNCTION amaze_check IS 'each prerequisite of amaze, with the fix for one that is missing';

REVOKE ALL ON FUNCTION amaze_recommend, amaze_evaluate, amaze_candidates, amaze_explain,
    amaze_steps, amaze_check, amaze.engine_check FROM PUBLIC;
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
-- What amaze needs of the server. Both amaze_check() and the engine run this query.
WITH state AS (
    SELECT (SELECT extversion FROM pg_extension WHERE extname = 'hypopg') AS hypopg,
           (SELECT extversion FROM pg_extension WHERE extname = 'pg_stat_statements') AS statements,
           (SELECT reset_val FROM pg_settings WHERE name = 'pg_stat_statements.track') AS track,
           current_setting('compute_query_id', true) AS query_ids
), facts (prerequisite, ok, good, bad, fix) AS (
    SELECT fact.* FROM state, LATERAL (VALUES
        ('server version', current_setting('server_version_num')::integer >= 140000,
         'PostgreSQL ' || current_setting('server_version'),
         'PostgreSQL ' || current_setting('server_version') || ' is too old for amaze',
         'Use PostgreSQL 14 or later.'),
        ('primary', NOT pg_is_in_recovery(),
         'this server is not a standby',
         'this server is a standby, where amaze cannot plan statements with their own roles'' rights',
         'Run amaze on the primary.'),
        ('hypopg', hypopg IS NOT NULL,
         'version ' || hypopg,
         'the extension hypopg is not installed in this database',
         'Install its package (Debian: postgresql-' || current_setting('server_version_num')::integer / 10000
             || '-hypopg), then run CREATE EXTENSION hypopg.'),
        ('pg_stat_statements preloaded', track IS NOT NULL,
         'it is in shared_preload_libraries',
         'pg_stat_statements is not preloaded, so the server records no workload',
         'Add pg_stat_statements to shared_preload_libraries and restart the server. '
             || 'Until then, pass the statements in the queries argument.'),
        ('pg_stat_statements version',
         coalesce(string_to_array(statements, '.')::integer[] >= ARRAY[1, 9], false),
         'version ' || statements,
         coalesce('pg_stat_statements is out of date: it has version ' || statements || ', and amaze needs 1.9',
                  'the extension pg_stat_statements is not installed in this database'),
         CASE WHEN statements IS NULL THEN 'Run CREATE EXTENSION pg_stat_statements.'
              ELSE 'Run ALTER EXTENSION pg_stat_statements UPDATE.' END),
        ('pg_stat_statements tracking', coalesce(track <> 'none' AND query_ids <> 'off', false),
         'pg_stat_statements.track is ' || track,
         'pg_stat_statements is not recording statements',
         'Preload it, set pg_stat_statements.track to top or all, and set compute_query_id to auto or on.')
    ) AS fact
)
SELECT facts.prerequisite, facts.ok,
       CASE WHEN facts.ok THEN good ELSE bad END AS detail,
       CASE WHEN NOT facts.ok THEN facts.fix END AS fix
FROM facts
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

-- The JVM for PL/Java: the one that was asked for, else the one that PL/Java has, else the sidecar's.
CREATE FUNCTION amaze.pljava_jvm(wanted text, OUT libjvm text, OUT version integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    hint constant text := 'Install Java 17 or later (Debian: default-jre-headless), or name its library: '
        '''{"libjvm": "/usr/lib/jvm/default-java/lib/server/libjvm.so"}''.';
BEGIN
    SELECT path INTO libjvm
    FROM unnest(CASE WHEN wanted IS NOT NULL THEN ARRAY[wanted] ELSE ARRAY[
             current_setting('pljava.libjvm_location', true),
             regexp_replace(amaze.java_program(), '/bin/[^/]*$', '/lib/server/libjvm.so'),
             regexp_replace(amaze.java_program(), '/bin/[^/]*$', '/lib/server/libjvm.dylib')] END)
         WITH ORDINALITY AS candidate (path, place)
    WHERE CASE WHEN path ~ '^/.*/lib/\w+/libjvm\.\w+$' THEN (pg_stat_file(path, true)).size IS NOT NULL END
    ORDER BY place;
    IF libjvm IS NULL THEN
        RAISE 'could not find a JVM for PL/Java%', coalesce(' at "' || wanted || '"', '')
            USING ERRCODE = 'undefined_file', HINT = hint;
    END IF;
    version := substring(pg_read_file(regexp_replace(libjvm, '/lib/\w+/[^/]*$', '/release'), 0, 65536, true)
                         FROM 'JAVA_VERSION="(\d+)');
    IF version IS NULL OR version < 17 THEN
        RAISE 'the JVM "%" is not known to be Java 17 or later', libjvm
            USING ERRCODE = 'feature_not_supported', HINT = hint;
    END IF;
END $$;

-- PL/Java's options of today with amaze's added, and without those of an earlier set-up.
CREATE FUNCTION amaze.pljava_vmoptions(today text, version integer, sandboxed boolean, alone boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    loader constant text := amaze.loader_jar();
    class_path text[] := '{}';
    kept text[] := '{}';
    option text;
BEGIN
    -- For PL/Java an option ends where white space is followed by a dash.
    FOREACH option IN ARRAY regexp_split_to_array(btrim(today), '\s+(?=-)') LOOP
        IF option LIKE '-Djava.class.path=%' THEN
            class_path := ARRAY(SELECT entry FROM unnest(string_to_array(substr(option, 19), ':')) AS entry
                                WHERE entry NOT LIKE '%/amaze-loader.jar');
        ELSIF option ~ '^-Djava\.security\.policy=' AND option NOT LIKE '%/amaze.policy' AND sandboxed THEN
            RAISE 'pljava.vmoptions names a policy file already, and Java takes only one there'
                USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Move it to pljava.policy_urls.';
        ELSIF option !~ '^$|^-Damaze\.|/amaze\.policy$|^-Djava\.security\.manager=' THEN
            kept := kept || option;
        END IF;
    END LOOP;
    -- Left to itself a JVM may take a quarter of the machine. Other functions' heap is not amaze's to cap.
    IF alone AND today !~ '-Xmx|MaxHeapSize|MaxRAM|\+Use\w+GC' THEN
        kept := kept || format('-Xmx%sm', greatest(256, pg_size_bytes(current_setting('amaze.max_memory')) >> 20))
                     || '-XX:+UseSerialGC'::text;
    END IF;
    RETURN array_to_string(
        kept || ('-Djava.class.path=' || array_to_string(class_path || loader, ':'))
             || CASE WHEN sandboxed
                     THEN ARRAY['-Damaze.loader=' || loader,
                                '-Djava.security.policy=' || regexp_replace(loader, '[^/]*$', 'amaze.policy'),
                                CASE WHEN version > 17 THEN '-Djava.security.manager=allow' END]
                     ELSE ARRAY['-Djava.security.manager=disallow'] END, ' ');
END $$;

-- Gives a setting this value in this session and in the database's new ones. No row means no change.
CREATE FUNCTION amaze.pljava_set(name text, value text, meaning text)
RETURNS TABLE (change text, effect text, undo text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    alter_database constant text := format('ALTER DATABASE %I ', current_database());
    before constant text := (
        SELECT substr(entry, length(name) + 2) FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
        WHERE s.setrole = 0 AND s.setdatabase = (SELECT oid FROM pg_database WHERE datname = current_database())
          AND starts_with(entry, name || '='));
BEGIN
    PERFORM set_config(name, value, false);
    IF before IS DISTINCT FROM value THEN
        EXECUTE alter_database || format('SET %s FROM CURRENT', name);
        RETURN QUERY SELECT format('%s = %L', name, value), meaning, alter_database || CASE
            WHEN before IS NULL THEN format('RESET %s;', name)
            WHEN name = 'pljava.allow_unenforced' AND before <> '' THEN format('SET %s = %s;', name, before)
            ELSE format('SET %s = %L;', name, before) END;
    END IF;
EXCEPTION WHEN invalid_parameter_value THEN
    RAISE 'PL/Java has started in this session, so % cannot change any more', name
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Connect again, and call amaze_pljava_setup() first.';
END $$;

CREATE FUNCTION amaze_pljava_setup(options jsonb DEFAULT '{}')
RETURNS TABLE (change text, effect text, undo text)
LANGUAGE plpgsql ROWS 5 SET search_path = pg_catalog, pg_temp SET check_function_bodies = on AS $setup$
DECLARE
    jvm record;
    today text;
    allowed text;
    sandboxed boolean;
    others text;
BEGIN
    IF NOT (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        RAISE 'only a superuser can set up PL/Java'
            USING ERRCODE = 'insufficient_privilege', HINT = 'amaze works without it, through its sidecar.';
    END IF;
    options := coalesce(options, '{}');
    IF jsonb_typeof(options) <> 'object' OR options - 'libjvm' - 'allow_unenforced' <> '{}' THEN
        RAISE 'invalid options %', options
            USING ERRCODE = 'invalid_parameter_value', HINT = 'The options are libjvm, allow_unenforced.';
    END IF;
    IF NOT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pljava') THEN
        RAISE 'PL/Java is not installed on this server' USING ERRCODE = 'undefined_file', HINT = format(
            'Install it (PGDG: postgresql-%s-pljava). amaze also works without it, through its sidecar.',
            current_setting('server_version_num')::integer / 10000);
    END IF;

    jvm := amaze.pljava_jvm(options ->> 'libjvm');
    today := coalesce(current_setting('pljava.vmoptions', true), '');
    allowed := coalesce(current_setting('pljava.allow_unenforced', true), '');
    sandboxed := jvm.version < 24 AND today NOT LIKE '%-Djava.security.manager=disallow%';
    SELECT min(p.oid::regprocedure::text) INTO others
    FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang JOIN pg_proc handler ON handler.oid = l.lanplcallfoid
    WHERE handler.pronamespace = to_regnamespace('sqlj')
      AND p.pronamespace NOT IN (handler.pronamespace, 'amaze'::regnamespace);
    IF NOT sandboxed AND others IS NOT NULL AND options -> 'allow_unenforced' IS DISTINCT FROM 'true'
       AND NOT (today LIKE '%-Djava.security.manager=disallow%' AND allowed ~ '\mjavau\M') THEN
        RAISE 'on this JVM the set-up would leave other Java functions, such as %, without a sandbox', others
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Name the libjvm of Java 17 to 23 in the options, or accept it: ''{"allow_unenforced": true}''.';
    END IF;

    RETURN QUERY SELECT * FROM amaze.pljava_set('pljava.libjvm_location', jvm.libjvm,
        format('All PL/Java in this database runs on this Java %s.', jvm.version));
    IF NOT sandboxed AND allowed !~ '\mjavau\M' THEN
        RETURN QUERY SELECT * FROM amaze.pljava_set('pljava.allow_unenforced',
            concat_ws(',', nullif(allowed, ''), 'javau'),
            'Functions in the language javau, which only superusers can create, may run without a sandbox.');
    END IF;
    RETURN QUERY SELECT * FROM amaze.pljava_set('pljava.vmoptions',
        amaze.pljava_vmoptions(today, jvm.version, sandboxed, others IS NULL),
        'amaze''s loader is on the class path' || CASE WHEN sandboxed
            THEN ', and amaze.policy lets it out of the sandbox.' ELSE ', and the sandbox is off.' END);

    IF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'pljava') THEN
        CREATE EXTENSION pljava;
        RETURN QUERY VALUES ('extension pljava', 'It is created.', 'DROP EXTENSION pljava CASCADE;');
    END IF;
    IF to_regprocedure('amaze.pljava_exchange(bytea)') IS NULL THEN
        -- No member of amaze, or dropping PL/Java would drop amaze and its history. Only a superuser
        -- may set the setting, so whatever is granted, nobody else can send the engine a request.
        CREATE FUNCTION amaze.pljava_exchange(bytea) RETURNS bytea
        LANGUAGE javau SET zero_damaged_pages = off AS 'amaze.loader.EngineLoader.exchange';
        ALTER FUNCTION amaze.pljava_exchange DEPENDS ON EXTENSION amaze;
        REVOKE ALL ON FUNCTION amaze.pljava_exchange FROM PUBLIC;
        RETURN QUERY VALUES ('function amaze.pljava_exchange',
            'With amaze.host = auto, this session and new ones run amaze inside their backend.',
            'DROP FUNCTION IF EXISTS amaze.pljava_exchange;');
    END IF;
    -- This loads the engine, so that a set-up that does not work is rolled back.
    PERFORM amaze.pljava_exchange('S');

    IF sandboxed THEN
        RAISE NOTICE 'PL/Java is set up for amaze. The sandbox stays on for all other Java code in this database, and amaze alone runs outside it';
    ELSE
        RAISE WARNING 'PL/Java is set up for amaze. The sandbox is off for all Java code in this database'
            USING HINT = 'Java 24 and later have none. Only the languages in pljava.allow_unenforced can run.';
    END IF;
END
$setup$;
COMMENT ON FUNCTION amaze_pljava_setup IS 'lets amaze run inside the backend, and lists what that changes';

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
\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

-- A history that "amaze init" made may have these tables already, and the first script has checked
-- who owns them.
DO $migrate$
DECLARE
    member record;
    found_revision text := (SELECT pg_catalog.to_jsonb(f) ->> 'revision' FROM amaze.history_format f);
BEGIN
    IF found_revision IS NULL THEN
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
