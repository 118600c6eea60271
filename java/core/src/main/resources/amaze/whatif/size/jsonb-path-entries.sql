-- jsonb_path_ops holds a hash of each scalar with its path. The path's first key stands in for it.
SELECT DISTINCT top.key || part::text
FROM jsonb_each(CASE WHEN jsonb_typeof(v) = 'object' THEN v ELSE jsonb_build_object('', v) END) AS top,
     jsonb_path_query(top.value, 'strict $.**') AS part
WHERE jsonb_typeof(part) NOT IN ('object', 'array')
