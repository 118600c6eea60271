-- Deletes the rows whose build is gone, and gives the others the present OID and name of their table.
-- An index that amaze no longer manages, but that still has its comment, stays hidden from single statements.
WITH gone AS (
    DELETE FROM amaze.hidings h
    WHERE NOT EXISTS (SELECT FROM amaze.builds b WHERE b.build_id = h.build_id AND b.state <> 'gone')
      AND NOT EXISTS (SELECT FROM amaze.drops d WHERE d.drop_id = h.build_id AND d.state IN ('hidden', 'dropping'))
      AND NOT EXISTS (SELECT FROM amaze.hidden_indexes v JOIN amaze.builds b USING (build_id)
                      WHERE v.build_id = h.build_id AND v.queryid = h.queryid AND b.fate = 'handed over')
)
UPDATE amaze.hidings h SET table_oid = t.oid, schema_name = n.nspname, relation_name = t.relname
FROM amaze.builds b
JOIN pg_class t ON t.oid = b.table_oid
JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE b.build_id = h.build_id AND b.state = 'live'
  AND (h.table_oid, h.schema_name, h.relation_name) <> (t.oid, n.nspname, t.relname)
