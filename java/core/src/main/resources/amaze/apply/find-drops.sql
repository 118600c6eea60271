-- The index of each of these rows of amaze.drops: the one of its name, or the one of its OID if that has the
-- row's comment. Nothing here may wait for a lock.
SELECT DISTINCT ON (d.drop_id) d.drop_id, x.oid, format('%I.%I', n.nspname, x.relname) AS quoted, i.indisvalid AS valid,
       i.indrelid AS table_oid, pg_get_userbyid(x.relowner) AS owner,
       obj_description(x.oid, 'pg_class') = d.comment AS marked
FROM amaze.drops d
CROSS JOIN LATERAL (
    SELECT c.oid FROM pg_class c JOIN pg_namespace s ON s.oid = c.relnamespace
    WHERE c.relname = d.index_name::name AND quote_ident(s.nspname) = d.definition #>> '{members,0,schema}'
    UNION ALL
    SELECT (d.basis ->> 'oid')::oid WHERE obj_description((d.basis ->> 'oid')::oid, 'pg_class') = d.comment
) AS found
JOIN pg_class x ON x.oid = found.oid
JOIN pg_index i ON i.indexrelid = x.oid
JOIN pg_namespace n ON n.oid = x.relnamespace
WHERE d.drop_id IN (SELECT json_array_elements_text(?::json)::bigint)
ORDER BY d.drop_id, marked DESC NULLS LAST
