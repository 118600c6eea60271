-- From PostgreSQL 15 on, a database has no time of reset until somebody resets it. The archiver's is
-- then the best sign of when counting began: initdb sets it, and so does a crash.
SELECT d.stats_reset IS NOT NULL AS was_reset,
       (1000 * extract(epoch FROM clock_timestamp()
           - coalesce(d.stats_reset, a.stats_reset, pg_postmaster_start_time())))::bigint AS age,
       (SELECT (1000 * extract(epoch FROM clock_timestamp()
            - min(least(last_vacuum, last_autovacuum, last_analyze, last_autoanalyze))))::bigint
        FROM pg_stat_user_tables) AS oldest_entry,
       -- A reset of one table or index moves the database's time too.
       format('%s %s %s', d.datid, extract(epoch FROM d.stats_reset), extract(epoch FROM a.stats_reset)) AS identity,
       current_setting('track_counts')::boolean AND NOT EXISTS (
           SELECT FROM pg_db_role_setting, unnest(setconfig) AS setting
           WHERE setdatabase IN (0, d.datid) AND setting ~* '^track_counts=(of|f|n|0)') AS counting,
       pg_is_in_recovery() AS standby,
       (SELECT count(*) FROM pg_stat_replication) AS replicas
FROM pg_stat_database d, pg_stat_archiver a
WHERE d.datname = current_database()
