-- The view hides a text from a session that may not read it. The sidecar is a superuser, so the
-- same rule is applied here for the caller. The entries of a dropped role are left out.
-- A name that cannot be sent is replaced whole, or it could become the name of another role.
-- Before PostgreSQL 17 the view has no stats_since, and the name then means the outer NULL.
SELECT entry.*
FROM (SELECT ?::boolean AS replacing, ?::name AS role, NULL::timestamptz AS stats_since) AS given, LATERAL (
    SELECT s.userid || ' ' || s.queryid || ' ' || s.toplevel AS key,
           CASE WHEN (:sendable) = own.text THEN own.text ELSE 'OID ' || s.userid END AS role,
           s.userid, s.queryid, s.toplevel, s.calls, s.total_exec_time AS milliseconds,
           s.rows, s.shared_blks_hit + s.shared_blks_read AS blocks,
           s.calls * (s.mean_exec_time ^ 2 + s.stddev_exec_time ^ 2) AS squares,
           s.min_exec_time AS fastest, s.max_exec_time AS slowest, extract(epoch FROM stats_since) AS since,
           s.queryid IS NOT NULL
               AND (r.rolname = given.role OR pg_has_role(given.role, 'pg_read_all_stats', 'USAGE')) AS readable,
           coalesce(octet_length(s.query), 0) AS bytes
    FROM :entries s
    JOIN pg_roles r ON r.oid = s.userid
    CROSS JOIN LATERAL (SELECT r.rolname::text AS text) AS own
    WHERE s.dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND s.calls > 0
) AS entry
ORDER BY entry.milliseconds DESC, entry.queryid, entry.userid
LIMIT ?::integer
