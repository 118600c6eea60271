-- Whether a standby cannot be following this server. It streams this timeline, if any, and has replayed up to this position.
SELECT timeline IS NOT NULL AND (lpad(upper(to_hex(timeline)), 8, '0') <> left(pg_walfile_name(pg_current_wal_lsn()), 8)
                                 OR NOT EXISTS (SELECT FROM pg_stat_replication))
       OR replayed > pg_current_wal_insert_lsn() AS diverged
FROM (SELECT ?::integer AS timeline, ?::pg_lsn AS replayed) AS standby
