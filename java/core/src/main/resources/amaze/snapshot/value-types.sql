-- How a type holds its scalars, and their type. A domain counts as its base type.
WITH types AS MATERIALIZED (:types)
SELECT format_type(t.oid, -1) AS sql, format_type(e.oid, -1) AS element_sql,
       CASE e.typtype WHEN 'e' THEN 'anyenum' WHEN 'b' THEN e.typname ELSE '' END AS scalar,
       CASE WHEN t.typcategory = 'A' THEN 'ARRAY' WHEN t.typtype IN ('r', 'm') THEN 'RANGE' WHEN t.oid <> e.oid THEN 'LEXEMES'
            WHEN t.oid IN ('json'::regtype, 'jsonb'::regtype) THEN 'JSON' ELSE 'NONE' END AS container
FROM types JOIN pg_type t ON t.oid = types.base JOIN types inside ON inside.type = types.element JOIN pg_type e ON e.oid = inside.base
WHERE types.type = ?::regtype
