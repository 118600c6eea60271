-- One statement, so that a period and the counters that it includes change together.
WITH texts AS (
    INSERT INTO amaze.traffic_statements AS earlier
    SELECT * FROM json_populate_recordset(NULL::amaze.traffic_statements, ?::json)
    ON CONFLICT (key) DO UPDATE SET query = excluded.query, shape = excluded.shape, repeats = excluded.repeats
    WHERE (earlier.query, earlier.repeats) IS DISTINCT FROM (excluded.query, excluded.repeats)
), periods AS (
    INSERT INTO amaze.traffic_periods SELECT * FROM json_populate_recordset(NULL::amaze.traffic_periods, ?::json)
), replicas AS (
    INSERT INTO amaze.replica_readings (name, seen_at, read_at, source, counters)
    SELECT name, read_at, read_at, source, counters FROM json_populate_recordset(NULL::amaze.replica_readings, ?::json)
    ON CONFLICT (name) DO UPDATE SET read_at = excluded.read_at, source = excluded.source, counters = excluded.counters
)
INSERT INTO amaze.traffic_reading
SELECT * FROM json_populate_record(NULL::amaze.traffic_reading, ?::json)
ON CONFLICT (only_row) DO UPDATE
SET read_at = excluded.read_at, source = excluded.source, era = excluded.era, counters = excluded.counters
