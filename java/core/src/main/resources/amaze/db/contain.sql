-- Calls a role's wrapper and always rolls it back. Between the wrapper's return and the rollback
-- nothing looks up a name, so nothing that the role has set or created can redirect it.
CREATE OR REPLACE FUNCTION pg_temp.amaze_contain(
    wrapper text, settings json, preparation text, query text, what_if text, uncaught boolean,
    OUT result text, OUT state text, OUT message text)
LANGUAGE plpgsql AS $$
BEGIN
    IF preparation IS NOT NULL THEN
        IF EXISTS (SELECT FROM pg_prepared_statements WHERE name = 'amaze_probe') THEN
            EXECUTE 'DEALLOCATE amaze_probe';
        END IF;
    END IF;
    -- An error could quote a value. This also covers a cancel, which is not caught below.
    IF current_setting('is_superuser') = 'on' THEN
        PERFORM set_config('log_min_messages', 'log', true);
    END IF;
    BEGIN
        -- The planner reads a column's minimum and maximum from an index, which would look used.
        -- The rollback undoes this, so that autovacuum still hears of the writes to the history.
        BEGIN
            PERFORM set_config('track_counts', 'off', true);
        EXCEPTION WHEN insufficient_privilege THEN
            NULL;
        END;
        PERFORM set_config('amaze.what_if', what_if, true) WHERE what_if IS NOT NULL;
        PERFORM set_config('transaction_read_only', 'on', true);
        EXECUTE format('SELECT pg_temp.%I($1, $2, $3)', wrapper) INTO result USING settings, preparation, query;
        RAISE SQLSTATE 'AMZ00';
    EXCEPTION
        WHEN SQLSTATE 'AMZ00' THEN
            NULL;
        WHEN OTHERS OR assert_failure THEN
            IF uncaught THEN
                RAISE;
            END IF;
            GET STACKED DIAGNOSTICS state = PG_EXCEPTION_CONTEXT;
            -- A function's own text can quote a value, whichever SQLSTATE it has chosen.
            state := CASE WHEN state OPERATOR(pg_catalog.~) '^[^\n]*\mRAISE\M' THEN 'P0001' ELSE SQLSTATE END;
            message := SQLERRM;
    END;
END $$
