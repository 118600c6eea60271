-- The indexes that a run would drop, each with how far its latest drop has come.
SELECT e.*, r.role_name,
       (SELECT d.state FROM amaze.drops d
        WHERE (d.run_id, d.table_name, d.index_name) = (e.run_id, e.table_name, e.index_name)
        ORDER BY d.drop_id DESC LIMIT 1) AS state
FROM amaze.run_existing_indexes e
JOIN amaze.runs r USING (run_id)
WHERE e.run_id = :run_id AND e.ddl IS NOT NULL
ORDER BY e.rank
