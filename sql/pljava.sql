-- The functions that the PL/Java host calls, and amaze_pljava_setup().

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

-- Why the engine must not work in this session, or ''. An ordinary role's temporary view could
-- replace a table in another role's statement, and would then run with that role's rights.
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

-- PL/Java's current options with amaze's added, and without those of an earlier set-up.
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
