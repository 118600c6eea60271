-- The indexes that the redesigns of the last 30 days have advised to create.
SELECT i.table_name, i.index_name
FROM amaze.runs r JOIN amaze.run_indexes i USING (run_id)
WHERE r.command = 'redesign' AND r.finished_at > now() - interval '30 days'
