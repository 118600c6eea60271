-- Hides the index of a row of amaze.drops from all statements. Only its comment marks it: no name has that start.
INSERT INTO amaze.hidings (table_oid, schema_name, relation_name, work_name, comment, build_id, hidden_at, reason)
SELECT t.oid, n.nspname, t.relname, 'amaze_hiding_' || md5(d.comment), d.comment, d.drop_id, d.started_at,
       format('it is on probation, before run %s drops it', d.run_id)
FROM amaze.drops d, pg_class t JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE d.drop_id = ?::bigint AND t.oid = ?::oid
