-- The replicas that there is a sign of now, with the oldest snapshot of each that sends feedback.
-- A logical subscriber connects to a database, and a backup replays nothing. Without pg_read_all_stats
-- the state and the positions are NULL, so a backup is known only by its name.
WITH sender AS (
    SELECT r.pid, coalesce('slot ' || s.slot_name, concat_ws(' ', 'standby', nullif(r.application_name, ''), 'at ' || host(r.client_addr))) AS name,
           r.backend_xmin,
           a.datid IS NULL AND CASE WHEN r.state IS NULL THEN r.application_name !~ '^(pg_basebackup|pg_receivewal|barman_)'
                                    ELSE r.replay_lsn IS NOT NULL END AS is_standby
    FROM pg_stat_replication r
    JOIN pg_stat_activity a USING (pid)
    LEFT JOIN pg_replication_slots s ON s.active_pid = r.pid AND NOT s.temporary
)
SELECT name, 'standby' AS kind, coalesce(s.xmin, backend_xmin) AS snapshot_xmin
FROM sender LEFT JOIN pg_replication_slots s ON s.active_pid = pid
WHERE is_standby
UNION ALL
SELECT 'slot ' || slot_name, 'slot', NULL FROM pg_replication_slots
WHERE slot_type = 'physical' AND NOT temporary AND NOT active
UNION ALL
-- A replica has this database's oid, and a start and counters of its own. See workload/reading.sql.
SELECT 'source of the saved workload ' || w.name, 'workload', NULL
FROM amaze.workload_sources w, pg_database d,
     LATERAL (SELECT split_part(w.server, ' started at ', 2) AS started) AS its
WHERE d.datname = current_database() AND starts_with(w.server, d.oid || ' ')
  AND started <> round(1000000 * extract(epoch FROM pg_postmaster_start_time()))::text
  AND started NOT IN (SELECT unnest(starts) FROM amaze.servers)
  AND w.source NOT IN (SELECT source FROM amaze.traffic_reading)
