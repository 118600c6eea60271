-- Whether a replica may gain more from an index than the primary was measured to lose. That is so if
-- it was advised for a statement that the primary does not run, or if it speeds up a statement and slows only writes.
SELECT EXISTS (SELECT FROM amaze.run_statements s
               WHERE s.run_id = b.run_id AND b.index_name = ANY (s.indexes_used)
                 AND NOT EXISTS (SELECT FROM amaze.traffic_statements WHERE key = s.queryid || ' ' || s.role_name))
       OR (SELECT bool_or(gain.value::float8 > 0)
                  AND NOT bool_or(gain.value::float8 < 0 AND coalesce(t.query, '') !~* '\m(insert|update|delete|merge)\M')
           FROM json_each_text(?::json) AS gain LEFT JOIN amaze.traffic_statements t USING (key)) AS possible
FROM amaze.builds b WHERE build_id = ?::bigint
