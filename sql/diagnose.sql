CREATE FUNCTION amaze_diagnose(
    queries  text[] DEFAULT NULL,
    workload text   DEFAULT NULL,
    options  jsonb  DEFAULT '{}')
RETURNS TABLE (query text, time_pct numeric, cause text, evidence text, fix text)
LANGUAGE c ROWS 20 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_diagnose IS 'why each expensive statement is so, with the evidence and a fix';

REVOKE ALL ON FUNCTION amaze_diagnose FROM PUBLIC;
