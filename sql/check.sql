-- This must answer when the engine cannot start, so it turns that error into a row.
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
