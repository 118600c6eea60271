-- The view hides a text from a session that may not read it. The sidecar is a superuser, so the
-- same rule is applied here for the caller. The entries of a dropped role are left out.
-- Before PostgreSQL 17 the view has no stats_since, and the name then means the outer NULL.
-- Without track_utility, a statement that was first run under EXPLAIN keeps that text for all its calls.
SELECT entry.*
FROM (SELECT ?::name AS role, NULL::timestamptz AS stats_since) AS caller, LATERAL (
    SELECT r.rolname AS role, s.userid, s.queryid, s.toplevel, s.calls, s.total_exec_time AS milliseconds,
           s.rows, s.shared_blks_hit + s.shared_blks_read AS blocks,
           s.calls * (s.mean_exec_time ^ 2 + s.stddev_exec_time ^ 2) AS squares,
           s.min_exec_time AS fastest, s.max_exec_time AS slowest, extract(epoch FROM stats_since) AS since,
           CASE WHEN s.queryid IS NOT NULL
                     AND (r.rolname = caller.role OR pg_has_role(caller.role, 'pg_read_all_stats', 'USAGE'))
                THEN left(CASE WHEN ?::boolean THEN regexp_replace(own.query, '[^[:ascii:]]', '_', 'g') ELSE own.query END,
                          ?::integer) END AS query
    FROM :schema.pg_stat_statements s
    JOIN pg_roles r ON r.oid = s.userid
    CROSS JOIN LATERAL (
        SELECT CASE WHEN current_setting('pg_stat_statements.track_utility', true) = 'off'
                    THEN regexp_replace(s.query, '^explain\M\s*(\((?!\s*(select|with)\M)[^)]*\)|((analy[sz]e|verbose)\s+)*)\s*', '', 'i')
                    ELSE s.query END AS query) AS own
    WHERE s.dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND s.calls > 0
) AS entry
ORDER BY entry.milliseconds DESC, entry.queryid, entry.userid
