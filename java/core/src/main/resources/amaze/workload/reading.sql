-- A replica has its primary's system identifier, and may have its address. What tells two sets of
-- counters apart is the microsecond of their last reset, which also outlives a clean restart.
SELECT d.oid || ' reset at ' || round(1000000 * extract(epoch FROM i.stats_reset)) AS source,
       d.oid || ' started at ' || round(1000000 * extract(epoch FROM pg_postmaster_start_time())) AS server,
       round(1000000 * extract(epoch FROM i.stats_reset)) AS reset,
       round(1000000 * extract(epoch FROM clock_timestamp())) AS now
FROM :schema.pg_stat_statements_info i, pg_database d
WHERE d.datname = current_database()
