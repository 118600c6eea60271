-- The rows of amaze.held, each with the role whose run or build it is.
SELECT h.*, coalesce((SELECT r.role_name FROM amaze.runs r WHERE r.run_id = h.run_id),
                     (SELECT min(b.role_name) FROM amaze.builds b WHERE b.run_id = h.run_id)) AS role_name
FROM amaze.held h
ORDER BY h.saving_pct DESC NULLS LAST, h.index_name
