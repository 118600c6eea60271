-- How far a standby is behind a position, and why it may stay there. One that is merely busy has no cause.
SELECT greatest(0, ?::pg_lsn - pg_last_wal_replay_lsn()) AS bytes,
       CASE WHEN pg_is_wal_replay_paused() THEN 'its replay is paused'
            WHEN current_setting('recovery_min_apply_delay') <> '0' THEN 'it has a recovery_min_apply_delay'
            WHEN NOT EXISTS (SELECT FROM pg_stat_wal_receiver) THEN 'it is not streaming'
            WHEN clock_timestamp() - pg_last_xact_replay_timestamp() > interval '1 min' THEN 'it has replayed nothing of the last minute'
       END AS cause
