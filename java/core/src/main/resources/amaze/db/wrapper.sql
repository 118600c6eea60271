-- Everything in here runs as the function's owner, who cannot SET ROLE out of it.
-- The query is opened as a cursor because a cursor refuses a second statement.
CREATE OR REPLACE FUNCTION pg_temp.amaze_as_role(settings json, preparation text, query text) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    answer pg_catalog.text;
BEGIN
    PERFORM pg_catalog.set_config(key, value, true) FROM pg_catalog.json_each_text(settings);
    IF preparation IS NOT NULL THEN
        EXECUTE preparation;
    END IF;
    FOR answer IN EXECUTE query LOOP
        RETURN answer;
    END LOOP;
    RETURN NULL;
END $$
