SELECT n.nspname AS schema, t.relname AS table_name, x.relname AS index_name,
       to_json(b.hazards) AS allowed, m.digest, m.functions_changed,
       EXISTS (SELECT FROM amaze.runs r WHERE r.run_id = b.run_id AND r.command <> 'tune') AS by_hand
FROM amaze.builds b
JOIN amaze.build_members m ON m.build_id = b.build_id AND m.finished
JOIN pg_class x ON x.oid = m.index_oid
JOIN pg_class t ON t.oid = m.table_oid
JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE b.build_id = ?::bigint
