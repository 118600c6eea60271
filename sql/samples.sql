CREATE FUNCTION amaze_samples(options jsonb DEFAULT '{}')
RETURNS TABLE (queryid bigint, query text, samples integer, search_paths text[], role_name text, canceled bigint)
LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_samples IS 'the statements whose calls have been sampled, without any value';

-- For the engine. They give JSON, or NULL unless amaze is preloaded, and refuse all but superusers.
CREATE FUNCTION amaze.sampled_statements() RETURNS text
LANGUAGE c AS 'MODULE_PATHNAME', 'amaze_sampled_statements';
CREATE FUNCTION amaze.sampled_calls(userid oid, queryid bigint) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'amaze_sampled_calls';

REVOKE ALL ON FUNCTION amaze_samples, amaze.sampled_statements, amaze.sampled_calls FROM PUBLIC;
