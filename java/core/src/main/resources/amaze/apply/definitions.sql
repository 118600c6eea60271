-- What a rebuild of each index needs beside pg_get_indexdef(), for it and for the indexes of its partitions.
WITH RECURSIVE member (root, oid, depth) AS (
    SELECT value::oid, value::oid, 0 FROM json_array_elements_text(?::json)
    UNION ALL
    SELECT member.root, h.inhrelid, member.depth + 1 FROM member JOIN pg_inherits h ON h.inhparent = member.oid
)
SELECT member.root, quote_ident(min(s.spcname) FILTER (WHERE member.depth = 0)) AS tablespace,
       json_agg(json_build_object(
           'schema', quote_ident(n.nspname), 'table', quote_ident(t.relname), 'name', quote_ident(x.relname),
           'comment', obj_description(x.oid, 'pg_class'),
           'statistics', (SELECT json_object_agg(attnum, attstattarget) FROM pg_attribute
                          WHERE attrelid = x.oid AND attstattarget >= 0))
           ORDER BY member.depth, x.oid) AS members
FROM member
JOIN pg_class x ON x.oid = member.oid
JOIN pg_index i ON i.indexrelid = x.oid
JOIN pg_class t ON t.oid = i.indrelid
JOIN pg_namespace n ON n.oid = x.relnamespace
LEFT JOIN pg_tablespace s ON s.oid = x.reltablespace
GROUP BY member.root
