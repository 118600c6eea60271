-- What these names can stand for, in any schema, and the SQL behind each.
WITH named AS (SELECT given, given::name AS name FROM json_array_elements_text(?::json) AS given)
SELECT given, 'function' AS kind, l.lanname AS language, p.provolatile = 'v' AS volatile, p.proretset AS set_returning,
       coalesce((SELECT t.typtype = 'c' FROM pg_type t WHERE t.oid = p.proargtypes[0]), false) AS of_row,
       p.pronamespace = 'pg_catalog'::regnamespace AS built_in,
       concat_ws(' ', CASE WHEN l.lanname IN ('sql', 'plpgsql') THEN p.prosrc END,
                 pg_get_function_sqlbody(p.oid), pg_get_expr(p.proargdefaults, 0)) AS body
FROM named JOIN pg_proc p ON p.proname = name JOIN pg_language l ON l.oid = p.prolang
UNION ALL
SELECT given, 'relation', NULL, NULL, NULL, NULL, NULL, CASE WHEN c.relkind = 'v' THEN pg_get_viewdef(c.oid) ELSE '' END
FROM named JOIN pg_class c ON c.relname = name AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
WHERE c.relnamespace <> 'information_schema'::regnamespace
UNION ALL
SELECT given, 'other', NULL, NULL, NULL, NULL, NULL, format('%I()', p.proname)
FROM named JOIN pg_operator o ON o.oprname = name AND o.oid >= 16384 JOIN pg_proc p ON p.oid = o.oprcode
UNION ALL
SELECT given, 'other', NULL, NULL, NULL, NULL, NULL, format('%I()', p.proname)
FROM named JOIN pg_type t ON t.typname = name
JOIN pg_cast c ON t.oid IN (c.castsource, c.casttarget) AND c.oid >= 16384 JOIN pg_proc p ON p.oid = c.castfunc
UNION ALL
SELECT given, 'other', NULL, NULL, NULL, NULL, NULL, pg_get_constraintdef(k.oid)
FROM named JOIN pg_type t ON t.typname = name JOIN pg_constraint k ON k.contypid IN (t.oid, t.typelem) AND k.contypid <> 0
