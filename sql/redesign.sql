CREATE FUNCTION amaze_redesign(
    budget     text     DEFAULT NULL,
    queries    text[]   DEFAULT NULL,
    workload   text     DEFAULT NULL,
    time_limit interval DEFAULT '5 min',
    options    jsonb    DEFAULT '{}')
RETURNS TABLE (action text, ddl text, undo text, size_bytes bigint, saving_pct numeric,
               reason text, table_name text, index_name text, run_id bigint)
LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_redesign IS 'the steps to the best set of all secondary indexes, in a safe order';
REVOKE ALL ON FUNCTION amaze_redesign FROM PUBLIC;
