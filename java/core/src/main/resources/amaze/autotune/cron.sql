-- pg_settings has pg_cron's settings only once its library is loaded. Before 1.5 it goes by GMT.
SELECT (SELECT setting FROM pg_settings WHERE name = 'cron.database_name') AS home,
       coalesce((SELECT setting FROM pg_settings WHERE name = 'cron.timezone'), 'GMT') AS zone,
       coalesce(current_setting('cron.host', true), 'localhost') AS host, current_setting('port') AS port,
       trim(split_part(current_setting('unix_socket_directories'), ',', 1), ' "') AS socket,
       current_setting('cron.use_background_workers', true) = 'on' AS uses_workers,
       d.oid, d.datname AS database, e.extnamespace::regnamespace AS schema,
       has_function_privilege(?::name, (e.extnamespace::regnamespace || '.amaze_tune(text, jsonb)')::regprocedure, 'EXECUTE') AS may_tune
FROM pg_database d, pg_extension e
WHERE d.datname = current_database() AND e.extname = 'amaze'
