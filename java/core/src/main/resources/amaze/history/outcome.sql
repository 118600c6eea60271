-- A later tuning run has seen more calls, so its ratio replaces that of an earlier one.
INSERT INTO amaze.outcomes (noted_at, run_id, queryid, role_name, sketches, ratio)
SELECT now(), run_id, queryid, role_name, sketches, ?::float8
FROM amaze.run_statements s
WHERE run_id = ?::bigint AND queryid = ?::bigint AND role_name = ?::text AND sketches IS NOT NULL
  AND NOT EXISTS (
      SELECT FROM amaze.run_indexes i
      WHERE i.run_id = s.run_id AND i.index_name = ANY (s.indexes_used)
        AND NOT EXISTS (SELECT FROM amaze.builds b
                        WHERE b.run_id = i.run_id AND b.ddl = i.ddl AND b.built_at IS NOT NULL))
ORDER BY rank LIMIT 1
ON CONFLICT (run_id, queryid, role_name) DO UPDATE SET ratio = excluded.ratio
