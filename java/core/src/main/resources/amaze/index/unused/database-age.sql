-- No row unless the database is younger than the server's counters. PG_VERSION is written once, with the database.
SELECT (1000 * extract(epoch FROM clock_timestamp() - modification))::bigint AS age
FROM pg_stat_file(regexp_replace(pg_relation_filepath('pg_class'), '[^/]*$', 'PG_VERSION'), true), pg_stat_archiver
WHERE modification > coalesce(stats_reset, pg_postmaster_start_time())
