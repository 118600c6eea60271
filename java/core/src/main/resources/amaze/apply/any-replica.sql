-- A row if this server is a standby or may have one. A logical subscriber connects to a database.
SELECT WHERE pg_is_in_recovery()
    OR EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical' AND NOT temporary)
    OR EXISTS (SELECT FROM pg_stat_replication JOIN pg_stat_activity a USING (pid) WHERE a.datid IS NULL)
