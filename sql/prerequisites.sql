-- What amaze needs of the server. Both amaze_check() and the engine run this query.
WITH state AS (
    SELECT (SELECT extversion FROM pg_extension WHERE extname = 'hypopg') AS hypopg,
           (SELECT extversion FROM pg_extension WHERE extname = 'pg_stat_statements') AS statements,
           (SELECT reset_val FROM pg_settings WHERE name = 'pg_stat_statements.track') AS track,
           current_setting('compute_query_id', true) AS query_ids
), facts (prerequisite, ok, good, bad, fix) AS (
    SELECT fact.* FROM state, LATERAL (VALUES
        ('server version', current_setting('server_version_num')::integer >= 140000,
         'PostgreSQL ' || current_setting('server_version'),
         'PostgreSQL ' || current_setting('server_version') || ' is too old for amaze',
         'Use PostgreSQL 14 or later.'),
        ('primary', true,
         CASE WHEN pg_is_in_recovery() THEN 'this server is a standby, where amaze can advise but not change indexes'
              ELSE 'this server is not a standby' END,
         NULL, NULL),
        ('hypopg', hypopg IS NOT NULL,
         'version ' || hypopg,
         'the extension hypopg is not installed in this database',
         'Install its package (Debian: postgresql-' || current_setting('server_version_num')::integer / 10000
             || '-hypopg), then run CREATE EXTENSION hypopg.'),
        ('pg_stat_statements preloaded', track IS NOT NULL,
         'it is in shared_preload_libraries',
         'pg_stat_statements is not preloaded, so the server records no workload',
         'Add pg_stat_statements to shared_preload_libraries and restart the server. '
             || 'Until then, pass the statements in the queries argument.'),
        ('pg_stat_statements version',
         coalesce(string_to_array(statements, '.')::integer[] >= ARRAY[1, 9], false),
         'version ' || statements,
         coalesce('pg_stat_statements is out of date: it has version ' || statements || ', and amaze needs 1.9',
                  'the extension pg_stat_statements is not installed in this database'),
         CASE WHEN statements IS NULL THEN 'Run CREATE EXTENSION pg_stat_statements.'
              ELSE 'Run ALTER EXTENSION pg_stat_statements UPDATE.' END),
        ('pg_stat_statements tracking', coalesce(track <> 'none' AND query_ids <> 'off', false),
         'pg_stat_statements.track is ' || track,
         'pg_stat_statements is not recording statements',
         'Preload it, set pg_stat_statements.track to top or all, and set compute_query_id to auto or on.')
    ) AS fact
)
SELECT facts.prerequisite, facts.ok,
       CASE WHEN facts.ok THEN good ELSE bad END AS detail,
       CASE WHEN NOT facts.ok THEN facts.fix END AS fix
FROM facts
