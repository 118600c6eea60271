WITH kept AS (
    SELECT ended_at, figures FROM amaze.traffic_periods ORDER BY ended_at DESC LIMIT ?::integer
), periods AS (
    DELETE FROM amaze.traffic_periods WHERE ended_at < (SELECT min(ended_at) FROM kept)
)
DELETE FROM amaze.traffic_statements WHERE key IN (
    SELECT key FROM amaze.traffic_statements EXCEPT SELECT jsonb_object_keys(figures) FROM kept)
