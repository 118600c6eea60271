-- The view hides a text from a session that may not read it. The sidecar is a superuser, so the
-- same rule is applied here for the caller. The entries of a dropped role are left out.
WITH caller AS (SELECT ?::name AS role)
SELECT r.rolname AS role, s.queryid, s.toplevel, s.calls, s.total_exec_time AS milliseconds, s.rows,
       s.shared_blks_hit + s.shared_blks_read AS blocks,
       CASE WHEN s.queryid IS NOT NULL
                 AND (r.rolname = caller.role OR pg_has_role(caller.role, 'pg_read_all_stats', 'USAGE'))
            THEN left(CASE WHEN ?::boolean THEN regexp_replace(s.query, '[^[:ascii:]]', '_', 'g') ELSE s.query END,
                      ?::integer) END AS query
FROM caller, :schema.pg_stat_statements s
JOIN pg_roles r ON r.oid = s.userid
WHERE s.dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND s.calls > 0
ORDER BY s.total_exec_time DESC, s.queryid, s.userid
