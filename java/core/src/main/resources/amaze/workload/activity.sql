-- The statements that other sessions run or ran last, as far as the given role would see them.
-- A text that fills its buffer may end in a part of a value.
SELECT DISTINCT query_id, query
FROM pg_stat_activity, (SELECT ?::name AS role) AS reader
WHERE datname = current_database() AND query_id IS NOT NULL AND backend_type = 'client backend'
  AND (pg_has_role(reader.role, usesysid, 'USAGE') OR pg_has_role(reader.role, 'pg_read_all_stats', 'USAGE'))
  AND octet_length(query) + 4 < pg_size_bytes(current_setting('track_activity_query_size'))
ORDER BY query_id, query
