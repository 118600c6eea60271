-- Records that a build's index is hidden from one statement or, where the query identifier is NULL, from all.
INSERT INTO amaze.hidings (table_oid, schema_name, relation_name, work_name, comment, queryid, fingerprint, build_id,
                           query, hidden_at, reason)
SELECT t.oid, n.nspname, t.relname, b.work_name, b.comment, ?::bigint, ?::bigint, b.build_id,
       ?::text, clock_timestamp(), ?::text
FROM amaze.builds b
JOIN pg_class t ON t.oid = b.table_oid
JOIN pg_namespace n ON n.oid = t.relnamespace
WHERE b.build_id = ?::bigint
ON CONFLICT (build_id, coalesce(queryid, 0))
DO UPDATE SET query = excluded.query, fingerprint = excluded.fingerprint, hidden_at = excluded.hidden_at, reason = excluded.reason
