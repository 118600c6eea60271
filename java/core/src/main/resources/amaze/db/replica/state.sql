-- Which server this is, whom it follows, and what changes when its scan counters are lost.
-- The receiver's conninfo is read only for the name by which the sender knows it.
SELECT (SELECT system_identifier FROM pg_control_system()) || ' ' || d.datid AS database,
       d.datname AS dbname,
       extract(epoch FROM pg_postmaster_start_time()) AS started,
       pg_is_in_recovery() AS standby,
       format('%s %s', extract(epoch FROM d.stats_reset), extract(epoch FROM a.stats_reset)) AS scan_counters,
       current_setting('track_counts')::boolean AS counting,
       EXISTS (SELECT FROM pg_settings WHERE name = 'amaze.max_statements') AS preloaded,
       host(inet_server_addr()) AS address,
       r.pid IS NOT NULL AS receiving,
       CASE WHEN r.status = 'streaming' THEN r.received_tli END AS timeline,
       pg_last_wal_replay_lsn() AS replayed,
       coalesce(r.slot_name, nullif(current_setting('primary_slot_name'), '')) AS slot,
       coalesce(substring(r.conninfo FROM '(?:^| )application_name=(\S+)'),
                substring(r.conninfo FROM ' fallback_application_name=(\S+)')) AS application,
       (SELECT extract(epoch FROM clock_timestamp() - backend_start) FROM pg_stat_activity WHERE pid = r.pid) AS connected_for
FROM pg_stat_database d CROSS JOIN pg_stat_archiver a LEFT JOIN pg_stat_wal_receiver r ON true
WHERE d.datname = current_database()
