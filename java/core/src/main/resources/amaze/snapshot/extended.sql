-- Each object of extended statistics, with what it is on.
SELECT s.oid, stxrelid, stxrelid::regclass AS sql, relname, nspname AS schema, stxname AS name,
       (SELECT json_agg(json_build_object('number', attnum, 'sql', quote_ident(attname), 'name', attname) ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = stxrelid AND attnum = ANY (stxkeys)) AS columns,
       to_json(pg_get_statisticsobjdef_expressions(s.oid)) AS expressions
FROM pg_statistic_ext s JOIN pg_namespace n ON n.oid = stxnamespace JOIN pg_class c ON c.oid = stxrelid
ORDER BY s.oid
