SELECT 1 FROM pg_type t
WHERE t.oid = to_regtype(?::text)
  AND (t.typtype IN ('e', 'r', 'm') OR t.oid = 'varchar'::regtype OR EXISTS (
      SELECT FROM pg_opclass o JOIN pg_am m ON m.oid = o.opcmethod
      WHERE m.amname = 'btree' AND o.opcdefault AND o.opcintype IN (t.oid, t.typbasetype)))
