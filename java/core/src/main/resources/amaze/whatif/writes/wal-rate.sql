-- The WAL that the server writes in a second. Less than an hour of counting may hold little but one load.
SELECT wal_bytes / greatest(extract(epoch FROM clock_timestamp() - stats_reset), 3600) AS bytes FROM pg_stat_wal
