SELECT w.name AS workload, w.owner_name AS owner, totals.*,
       date_trunc('second', w.created_at) AS created_at, date_trunc('second', w.saved_at) AS saved_at
FROM amaze.workloads w, LATERAL (
    SELECT count(*) AS statements, coalesce(sum(s.calls), 0) AS calls, round(sum(s.total_ms)::numeric, 2) AS total_ms
    FROM amaze.workload_statements s
    WHERE (s.owner_name, s.name) = (w.owner_name, w.name)
) AS totals
ORDER BY w.name, w.owner_name
