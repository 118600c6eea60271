-- As contain.sql and wrapper.sql together. A DO block has no parameters and no result, so one setting carries both.
DO $$
DECLARE
    task constant json := current_setting('amaze_sandbox.task');
    settings constant json := task -> 'settings';
    preparation constant text := task ->> 'preparation';
    query constant text := task ->> 'query';
    result text;
    state text;
    message text;
BEGIN
    IF EXISTS (SELECT FROM pg_prepared_statements WHERE name = 'amaze_probe') THEN
        EXECUTE 'DEALLOCATE amaze_probe';
    END IF;
    IF current_setting('is_superuser') = 'on' THEN
        PERFORM set_config('log_min_messages', 'log', true);
    END IF;
    BEGIN
        BEGIN
            PERFORM set_config('track_counts', 'off', true);
        EXCEPTION WHEN insufficient_privilege THEN
            NULL;
        END;
        PERFORM set_config('amaze.what_if', task ->> 'what_if', true) WHERE task ->> 'what_if' IS NOT NULL;
        PERFORM set_config('role', task ->> 'role', true);
        PERFORM pg_catalog.set_config(key, value, true) FROM pg_catalog.json_each_text(settings);
        IF preparation IS NOT NULL THEN
            EXECUTE preparation;
        END IF;
        FOR result IN EXECUTE query LOOP
            EXIT;
        END LOOP;
        RAISE SQLSTATE 'AMZ00';
    EXCEPTION
        WHEN SQLSTATE 'AMZ00' THEN
            NULL;
        WHEN OTHERS OR assert_failure THEN
            IF (task ->> 'uncaught')::boolean THEN
                RAISE;
            END IF;
            GET STACKED DIAGNOSTICS state = PG_EXCEPTION_CONTEXT;
            state := CASE WHEN state ~ '^[^\n]*\mRAISE\M' THEN 'P0001' ELSE SQLSTATE END;
            message := SQLERRM;
    END;
    PERFORM set_config('amaze_sandbox.task', json_build_object('result', result, 'state', state, 'message', message)::text, false);
END $$
