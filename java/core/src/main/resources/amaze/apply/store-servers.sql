-- A replica stays until the DBA deletes it. Only a slot that no standby was ever seen to use goes by itself.
WITH found AS (
    SELECT DISTINCT ON (name) name, kind FROM json_populate_recordset(NULL::amaze.servers, ?::json) ORDER BY name, kind DESC
), dropped AS (
    DELETE FROM amaze.servers WHERE kind = 'slot' AND name NOT IN (SELECT name FROM found)
)
INSERT INTO amaze.servers AS known (name, kind, seen_at, counters, starts)
SELECT name, kind, now(), NULL, NULL FROM found
UNION ALL
SELECT 'primary', 'primary', now(), ?::text, ARRAY[round(1000000 * extract(epoch FROM pg_postmaster_start_time()))::text]
ON CONFLICT (name) DO UPDATE
SET kind = excluded.kind, seen_at = excluded.seen_at, counters = excluded.counters,
    starts = CASE WHEN known.starts @> excluded.starts THEN known.starts ELSE known.starts || excluded.starts END
WHERE excluded.kind <> 'slot'
