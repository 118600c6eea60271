-- Replaces one row of amaze.hidings by a row for each query identifier that its statement has now.
WITH old AS (DELETE FROM amaze.hidings WHERE build_id = ?::bigint AND queryid = ?::bigint RETURNING *)
INSERT INTO amaze.hidings (table_oid, schema_name, relation_name, work_name, comment, queryid, build_id,
                           query, queryid_basis, hidden_at, reason)
SELECT table_oid, schema_name, relation_name, work_name, comment, now.queryid::bigint, build_id,
       query, format('%s/%s', current_setting('server_version_num')::integer / 10000, table_oid), hidden_at, reason
FROM old, json_array_elements_text(?::json) AS now (queryid)
ON CONFLICT DO NOTHING
