-- Of a text that is too long, only the start is read.
-- Without track_utility, a statement that was first run under EXPLAIN keeps that text for all its calls.
SELECT entry.key,
       :sendable AS query
FROM (SELECT ?::boolean AS replacing, ?::text[] AS keys, ?::integer AS most_bytes) AS given
CROSS JOIN :entries s
CROSS JOIN LATERAL (
    SELECT s.userid || ' ' || s.queryid || ' ' || s.toplevel AS key,
           CASE WHEN octet_length(s.query) > given.most_bytes THEN left(s.query, 1000) ELSE s.query END AS query
) AS entry
CROSS JOIN LATERAL (
    SELECT CASE WHEN current_setting('pg_stat_statements.track_utility', true) = 'off' AND left(s.query, 7) ILIKE 'explain'
                THEN regexp_replace(entry.query, '^explain\M\s*(\((?!\s*(select|with)\M)[^)]*\)|((analy[sz]e|verbose)\s+)*)\s*', '', 'i')
                ELSE entry.query END AS text
) AS own
WHERE s.dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND s.query IS NOT NULL AND entry.key = ANY (given.keys)
