-- A proxy hands the client's startup packet on. A pooler logs in by itself, and SETs what the client
-- has asked for. The search path is not safe yet, so every name is qualified.
SELECT pg_catalog.pg_backend_pid() AS pid,
       (SELECT EXTRACT(epoch FROM pg_catalog.statement_timestamp() OPERATOR(pg_catalog.-) backend_start)
        FROM pg_catalog.pg_stat_get_activity(pg_catalog.pg_backend_pid())) AS age,
       (SELECT source OPERATOR(pg_catalog.=) 'client' FROM pg_catalog.pg_settings
        WHERE name OPERATOR(pg_catalog.=) 'application_name') AS got_startup_packet
