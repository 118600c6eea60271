-- One statement, so that a period and the counters that it includes change together.
WITH given AS (
    SELECT ?::json AS json
), texts AS (
    INSERT INTO amaze.traffic_statements AS earlier
    SELECT * FROM json_populate_recordset(NULL::amaze.traffic_statements, ?::json)
    ON CONFLICT (key) DO UPDATE SET query = excluded.query, shape = excluded.shape, repeats = excluded.repeats
    WHERE (earlier.query, earlier.repeats) IS DISTINCT FROM (excluded.query, excluded.repeats)
), period AS (
    INSERT INTO amaze.traffic_periods
    SELECT p.* FROM given, json_populate_record(NULL::amaze.traffic_periods, given.json) p WHERE p.figures <> '{}'
)
INSERT INTO amaze.traffic_reading
SELECT r.* FROM given, json_populate_record(NULL::amaze.traffic_reading, given.json) r
ON CONFLICT (only_row) DO UPDATE
SET read_at = excluded.read_at, source = excluded.source, era = excluded.era, counters = excluded.counters
