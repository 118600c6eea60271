-- How much slower the redesigns of the last 30 days were to make each statement. A redesign counts if an
-- index that it advised to drop is hidden or gone, whoever has dropped it. Several can have advised the same drop.
SELECT s.role_name, s.query, exp(sum(ln(s.time_ratio))) AS ratio
FROM amaze.run_statements s
WHERE s.time_ratio > 1 AND s.run_id IN (
    SELECT max(run_id)
    FROM amaze.runs r JOIN amaze.run_existing_indexes e USING (run_id)
    WHERE r.command = 'redesign' AND r.finished_at > now() - interval '30 days' AND e.action = 'drop'
      AND (NOT EXISTS (SELECT FROM pg_class WHERE relname = e.index_name::name AND relkind IN ('i', 'I'))
           OR (e.table_name, e.index_name) IN (SELECT table_name, index_name FROM amaze.drops WHERE state = 'hidden'))
    GROUP BY e.table_name, e.index_name)
GROUP BY s.role_name, s.query
