-- The file PG_VERSION is written once, with the database.
SELECT (1000 * extract(epoch FROM clock_timestamp() - modification))::bigint AS age
FROM pg_stat_file(regexp_replace(pg_relation_filepath('pg_class'), '[^/]*$', 'PG_VERSION'), true)
