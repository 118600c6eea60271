-- A build that cannot end would leave an invalid index, so it is better not begun. It waits for the
-- writers of its table, and for every snapshot in the database but those of VACUUM.
-- A receiver that replays nothing, such as a backup, has no lag to speak of.
SELECT (SELECT format('the replica %s lags by %s s', quote_literal(application_name), round(extract(epoch FROM replay_lag)))
        FROM pg_stat_replication
        WHERE state <> 'backup' AND replay_lsn < pg_current_wal_flush_lsn()
          AND replay_lag > given.lag * interval '1 ms'
        ORDER BY replay_lag DESC LIMIT 1) AS lag,
       (SELECT format('process %s has been in a transaction for %s s', pid, round(extract(epoch FROM now() - xact_start)))
        FROM pg_stat_activity a
        WHERE datname = current_database() AND backend_type <> 'autovacuum worker'
          AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
          AND (backend_xmin IS NOT NULL AND xact_start < now() - given.patience * interval '1 ms'
               OR xact_start < now() - given.lock_timeout * interval '1 ms' AND pid IN (
                   SELECT pid FROM pg_locks
                   WHERE relation = given.relation AND database = a.datid AND mode = 'RowExclusiveLock'))
        ORDER BY xact_start LIMIT 1) AS transaction
FROM (SELECT ?::oid AS relation, ?::bigint AS lag, ?::bigint AS patience, ?::bigint AS lock_timeout) AS given
