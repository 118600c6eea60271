SELECT current_user AS role,
       current_setting('is_superuser') = 'on' AS superuser,
       current_setting('block_size') AS block_size,
       current_setting('pg_stat_statements.track', true) = 'all' AS tracks_nested,
       -- PostgreSQL 14 can watch its client on Linux only, and no version can on Windows.
       current_setting('client_connection_check_interval', true) IS NOT NULL
           AND version() ILIKE '%linux%' AS checks_client,
       current_setting('idle_session_timeout', true) IS NOT NULL AS has_idle_timeout,
       (SELECT json_object_agg(extname, extnamespace::regnamespace::text) FROM pg_extension) AS extensions
