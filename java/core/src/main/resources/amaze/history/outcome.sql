-- A later tuning run has seen more calls, so its ratio replaces that of an earlier one. A trial's ratio stays: it
-- compared the very plans of the prediction, and some of their indexes may have been hidden from the statement since.
INSERT INTO amaze.outcomes AS old (noted_at, run_id, queryid, role_name, sketches, ratio)
SELECT now(), run_id, queryid, role_name, sketches || jsonb_build_object('tried', tried.builds <> '[]'), ?::float8
FROM amaze.run_statements s, (SELECT ?::jsonb AS builds) tried
WHERE run_id = ?::bigint AND queryid = ?::bigint AND role_name = ?::text AND sketches IS NOT NULL
  AND NOT EXISTS (
      SELECT FROM amaze.run_indexes i
      WHERE i.run_id = s.run_id AND i.index_name = ANY (s.indexes_used)
        AND NOT EXISTS (SELECT FROM amaze.builds b
                        WHERE b.run_id = i.run_id AND b.ddl = i.ddl AND b.built_at IS NOT NULL
                          AND (tried.builds = '[]' OR tried.builds @> to_jsonb(b.build_id))))
ORDER BY rank LIMIT 1
ON CONFLICT (run_id, queryid, role_name) DO UPDATE SET (sketches, ratio) = (excluded.sketches, excluded.ratio)
WHERE excluded.sketches @> '{"tried": true}' OR NOT old.sketches @> '{"tried": true}'
