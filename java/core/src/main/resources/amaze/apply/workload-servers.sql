-- The other servers of this cluster that workloads were saved from, unless amaze reads them itself.
-- A replica has this database's oid, and a start and counters of its own. See workload/reading.sql.
SELECT 'source of the saved workload ' || w.name AS name, 'workload' AS kind
FROM amaze.workload_sources w, pg_database d,
     LATERAL (SELECT split_part(w.server, ' started at ', 2) AS started) AS its
WHERE d.datname = current_database() AND starts_with(w.server, d.oid || ' ')
  AND started <> round(1000000 * extract(epoch FROM pg_postmaster_start_time()))::text
  AND started NOT IN (SELECT unnest(starts) FROM amaze.servers)
  AND w.source NOT IN (SELECT source FROM amaze.traffic_reading)
  AND NOT EXISTS (SELECT FROM amaze.replica_readings r WHERE r.source = w.source)
