-- The body of a DO block for a node of Citus. It runs one query read-only, and leaves its first value
-- in a setting. An error is caught, which keeps its SQLSTATE and keeps its text out of the node's log.
DECLARE
    task json := :task;
    indexes json;
    answer text;
BEGIN
    BEGIN
        -- As in contain.sql: what amaze plans must not make an index look used.
        PERFORM set_config('track_counts', 'off', true) WHERE starts_with(task ->> 'query', 'EXPLAIN');
    EXCEPTION WHEN insufficient_privilege THEN
        NULL;
    END;
    PERFORM set_config(key, value, true) FROM json_each_text(task -> 'settings');
    IF json_array_length(task -> 'indexes') > 0 THEN
        EXECUTE format('SELECT json_agg((SELECT indexname FROM %s.hypopg_create_index(ddl)) ORDER BY place)'
                       ' FROM json_array_elements_text($1) WITH ORDINALITY AS wanted (ddl, place)',
                       (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'hypopg'))
            INTO indexes USING task -> 'indexes';
    END IF;
    FOR answer IN EXECUTE task ->> 'query' LOOP
        EXIT;
    END LOOP;
    PERFORM set_config('amaze_worker.answer', json_build_object('value', answer, 'indexes', indexes)::text, false);
EXCEPTION WHEN OTHERS THEN
    PERFORM set_config('amaze_worker.answer', json_build_object('state', SQLSTATE, 'message', SQLERRM)::text, false);
END
