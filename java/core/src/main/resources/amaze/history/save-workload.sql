-- One statement, so that the totals and the counters that they include change together.
WITH workload AS (
    INSERT INTO amaze.workloads VALUES (?::text, ?::text, clock_timestamp(), clock_timestamp())
    ON CONFLICT (owner_name, name) DO UPDATE SET saved_at = excluded.saved_at
    RETURNING owner_name, name
), given AS (
    SELECT * FROM json_populate_recordset(NULL::amaze.workload_sources, ?::json)
), replaced AS (
    DELETE FROM amaze.workload_sources earlier USING workload w, given
    WHERE (earlier.owner_name, earlier.name, earlier.server) = (w.owner_name, w.name, given.server)
      AND earlier.source < given.source
), source AS (
    -- If another save came between, the revision is NULL, which fails the whole statement.
    INSERT INTO amaze.workload_sources AS earlier
    SELECT w.owner_name, w.name, given.source, given.server, given.revision, given.counters FROM workload w, given
    ON CONFLICT (owner_name, name, source) DO UPDATE
    SET revision = CASE WHEN excluded.revision = earlier.revision + 1 THEN excluded.revision END,
        server = excluded.server, counters = excluded.counters
)
INSERT INTO amaze.workload_statements AS earlier
SELECT w.owner_name, w.name, s.digest, s.recorded, s.query, s.calls, s.total_ms, s.rows, s.blocks,
       s.queryid, s.toplevel, s.role_name, s.search_path, s.example
FROM workload w, json_populate_recordset(NULL::amaze.workload_statements, ?::json) s
ON CONFLICT (owner_name, name, digest) DO UPDATE
SET calls = earlier.calls + excluded.calls, total_ms = earlier.total_ms + excluded.total_ms,
    rows = earlier.rows + excluded.rows, blocks = earlier.blocks + excluded.blocks,
    query = CASE WHEN starts_with(earlier.query, '/* incomplete: ') THEN excluded.query ELSE earlier.query END
