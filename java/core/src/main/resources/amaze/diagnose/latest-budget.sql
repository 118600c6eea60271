-- The caller's latest run with a budget: what it has left of that, and the indexes that it has chosen.
SELECT run_id, greatest(0, budget_bytes - size_bytes) AS room,
       (SELECT json_agg(ddl) FROM amaze.run_indexes i WHERE i.run_id = r.run_id) AS chosen
FROM amaze.runs r
WHERE role_name = ?::text AND command IN ('recommend', 'tune')
ORDER BY run_id DESC
LIMIT 1
