-- A function in C may have an argument and a column of one name.
CREATE FUNCTION amaze_replica_add(name text, conninfo text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, conninfo text, state text, lag_bytes bigint, detail text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_replica_add IS 'registers a replica, whose statements and index scans then count';

CREATE FUNCTION amaze_replica_drop(name text, options jsonb DEFAULT '{}')
RETURNS TABLE (name text, conninfo text, state text, lag_bytes bigint, detail text)
LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_replica_drop IS 'removes a registered replica';

CREATE FUNCTION amaze_replica_list(options jsonb DEFAULT '{}')
RETURNS TABLE (name text, conninfo text, state text, lag_bytes bigint, detail text)
LANGUAGE c ROWS 5 AS 'MODULE_PATHNAME';
COMMENT ON FUNCTION amaze_replica_list IS 'the registered replicas, each with its state';

-- For the engine on a standby, where it can create no temporary function. It refuses all but superusers.
CREATE FUNCTION amaze.run_contained(statement text) RETURNS text
LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'amaze_run_contained';

REVOKE ALL ON FUNCTION amaze_replica_add, amaze_replica_drop, amaze_replica_list, amaze.run_contained FROM PUBLIC;
