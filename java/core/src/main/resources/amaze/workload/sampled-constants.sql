-- The constant that each column of a statement was most often compared with, for each operator.
-- Ties go to the same call, so that the two ends of a range belong together.
SELECT DISTINCT ON (r.rolname, q.queryid, a.attname, o.oprname)
       r.rolname AS role, q.queryid, a.attname AS name, o.oprname AS operator, q.constvalue AS constant
FROM :schema.pg_qualstats() q
JOIN pg_roles r ON r.oid = q.userid
JOIN pg_attribute a ON a.attrelid = q.lrelid AND a.attnum = q.lattnum
JOIN pg_operator o ON o.oid = q.opno
WHERE q.dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND q.queryid IS NOT NULL AND q.constvalue IS NOT NULL
  AND (r.rolname = ?::name OR pg_has_role(?::name, 'pg_read_all_stats', 'USAGE'))
  AND has_function_privilege(?::name, (?::text || '.pg_qualstats()')::regprocedure, 'EXECUTE')
ORDER BY r.rolname, q.queryid, a.attname, o.oprname, q.occurences DESC, q.uniquequalid, q.constvalue
