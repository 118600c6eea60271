-- A reset of one index's counters also sets the database's stats_reset. A crash or pg_upgrade
-- clears all counters, which shows in the archiver's.
SELECT round(1000000 * extract(epoch FROM greatest(
           'epoch',
           (SELECT stats_reset FROM pg_stat_database WHERE datname = current_database()),
           (SELECT stats_reset FROM pg_stat_archiver),
           CASE WHEN current_setting('track_counts') = 'off' THEN clock_timestamp() END))) AS since
