DO $$
DECLARE
    wrapper regprocedure;
BEGIN
    IF EXISTS (SELECT FROM pg_prepared_statements WHERE name = 'amaze_probe') THEN
        EXECUTE 'DEALLOCATE amaze_probe';
    END IF;
    FOR wrapper IN
        SELECT oid FROM pg_proc WHERE pronamespace = pg_my_temp_schema() AND proname ~ '^amaze_(contain|as_\d+)$'
    LOOP
        EXECUTE 'DROP FUNCTION ' || wrapper;
    END LOOP;
END $$
