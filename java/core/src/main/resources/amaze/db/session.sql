SELECT current_user AS role,
       (SELECT rolsuper FROM pg_roles WHERE rolname = current_user) AS superuser,
       pg_is_in_recovery() AS standby,
       current_setting('block_size') AS block_size,
       current_setting('server_version_num')::integer / 10000 AS version,
       current_setting('pg_stat_statements.track', true) = 'all' AS tracks_nested,
       -- PostgreSQL 14 can watch its client on Linux only, and no version can on Windows.
       current_setting('client_connection_check_interval', true) IS NOT NULL
           AND version() ILIKE '%linux%' AS checks_client,
       (SELECT json_agg(name) FROM pg_settings
        WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')) AS timeouts,
       (SELECT has_schema_privilege('public', extnamespace, 'USAGE') FROM pg_extension WHERE extname = 'hypopg') AS hypopg_public,
       (SELECT json_object_agg(extname, extnamespace::regnamespace::text) FROM pg_extension) AS extensions
