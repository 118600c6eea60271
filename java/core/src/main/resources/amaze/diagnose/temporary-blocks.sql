-- The temporary blocks that one call of a statement has written, on average. NULL without an entry.
SELECT sum(s.temp_blks_written) / nullif(sum(s.calls), 0) AS blocks
FROM :schema.pg_stat_statements(false) s
JOIN pg_roles r ON r.oid = s.userid
JOIN pg_database d ON d.oid = s.dbid
WHERE d.datname = current_database() AND s.queryid = ?::bigint AND r.rolname = ?::name
