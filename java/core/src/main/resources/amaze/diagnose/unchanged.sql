-- Of some tables, those to which nothing has been written since ANALYZE. A standby does not know that.
SELECT oid FROM pg_class
WHERE oid = ANY (?::oid[]) AND relkind <> 'p' AND pg_stat_get_mod_since_analyze(oid) = 0
  AND coalesce(pg_stat_get_last_analyze_time(oid), pg_stat_get_last_autoanalyze_time(oid)) IS NOT NULL
