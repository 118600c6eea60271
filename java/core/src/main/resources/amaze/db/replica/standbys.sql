-- The standbys that this server has a sign of now, with the oldest snapshot of each that sends feedback.
-- A logical subscriber connects to a database, and a backup replays nothing. Without pg_read_all_stats
-- the state and the positions are NULL, so a backup is known only by its name.
SELECT coalesce('slot ' || s.slot_name, concat_ws(' ', 'standby', nullif(r.application_name, ''), 'at ' || host(r.client_addr))) AS name,
       'standby' AS kind, coalesce(s.xmin, r.backend_xmin) AS snapshot_xmin, s.slot_name AS slot,
       split_part(r.application_name, ' ', 1) AS application, host(r.client_addr) AS address,
       extract(epoch FROM clock_timestamp() - r.backend_start) AS connected_for
FROM pg_stat_replication r
JOIN pg_stat_activity a USING (pid)
LEFT JOIN pg_replication_slots s ON s.active_pid = r.pid AND NOT s.temporary
WHERE a.datid IS NULL AND CASE WHEN r.state IS NULL THEN r.application_name !~ '^(pg_basebackup|pg_receivewal|barman_)'
                               ELSE r.replay_lsn IS NOT NULL END
UNION ALL
-- A standby may hold copies of its primary's slots, for a failover.
SELECT 'slot ' || slot_name, 'slot', NULL, slot_name, NULL, NULL, NULL FROM pg_replication_slots
WHERE slot_type = 'physical' AND NOT temporary AND NOT active AND NOT pg_is_in_recovery()
