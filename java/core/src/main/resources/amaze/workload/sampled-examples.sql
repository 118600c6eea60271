-- pg_qualstats keeps one text for each queryid, whichever role or database it came from, and shows
-- it to everybody. So a text counts only where no other is known to have run that statement.
WITH runners AS (
    SELECT queryid, userid, dbid FROM :statements.pg_stat_statements(false)
    UNION
    SELECT queryid, userid, dbid FROM :schema.pg_qualstats()
), sole AS (
    SELECT queryid, min(userid::bigint)::oid AS userid, min(dbid::bigint)::oid AS dbid
    FROM runners GROUP BY queryid HAVING count(*) = 1
)
SELECT r.rolname AS role, e.queryid, e.query
FROM :schema.pg_qualstats_example_queries() e
JOIN sole ON sole.queryid = e.queryid
JOIN pg_roles r ON r.oid = sole.userid
WHERE sole.dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND (r.rolname = ?::name OR pg_has_role(?::name, 'pg_read_all_stats', 'USAGE'))
  AND has_function_privilege(?::name, (?::text || '.pg_qualstats_example_queries()')::regprocedure, 'EXECUTE')
