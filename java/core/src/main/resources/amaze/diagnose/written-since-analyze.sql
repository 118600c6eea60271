-- The rows that have been written to some tables since ANALYZE, where that is known. A standby does not know it.
SELECT oid, pg_stat_get_mod_since_analyze(oid) AS written FROM pg_class
WHERE oid = ANY (?::oid[]) AND relkind <> 'p'
  AND coalesce(pg_stat_get_last_analyze_time(oid), pg_stat_get_last_autoanalyze_time(oid)) IS NOT NULL
