-- What a build waits for, whom it holds up, and how far it has got. VACUUM and ANALYZE can wait, but
-- the application would queue behind a session that wants one of these locks.
WITH waits AS MATERIALIZED (
    SELECT pid, locktype, mode FROM pg_locks WHERE NOT granted
)
SELECT own.locktype AS waits_for,
       CASE WHEN own.locktype IS NOT NULL THEN (pg_blocking_pids(build.pid))[1] END AS behind,
       -- Autovacuum is the one process with a database and no role, which every role can see.
       CASE WHEN own.locktype IS NOT NULL THEN (
           SELECT bool_and(usesysid IS NULL) FROM pg_stat_activity WHERE pid = ANY (pg_blocking_pids(build.pid))) END AS behind_autovacuum,
       (SELECT min(pid) FROM waits
        WHERE locktype = 'relation' AND mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock', 'AccessExclusiveLock')
          AND build.pid = ANY (pg_blocking_pids(pid))) AS holds_up,
       p.phase,
       coalesce(100 * p.tuples_done / nullif(p.tuples_total, 0), 100 * p.blocks_done / nullif(p.blocks_total, 0)) AS percent
FROM (SELECT ?::integer AS pid) AS build
LEFT JOIN waits own USING (pid)
LEFT JOIN pg_stat_progress_create_index p USING (pid)
