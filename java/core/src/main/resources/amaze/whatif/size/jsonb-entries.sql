-- jsonb_ops holds each key and each scalar.
SELECT jsonb_object_keys(part) FROM jsonb_path_query(v, 'strict $.**') AS part WHERE jsonb_typeof(part) = 'object'
UNION
SELECT part #>> '{}' FROM jsonb_path_query(v, 'strict $.**') AS part WHERE jsonb_typeof(part) NOT IN ('object', 'array')
