SELECT to_regproc('cron.schedule_in_database') IS NOT NULL AS recent,
       has_schema_privilege(?::name, 'cron', 'USAGE') AS allowed
FROM pg_extension WHERE extname = 'pg_cron'
