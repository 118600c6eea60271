-- Whether pg_stat_statements has evicted entries, or has some in this database that a role may not read.
SELECT (SELECT dealloc > 0 FROM :schema.pg_stat_statements_info)
       OR NOT pg_has_role(caller.role, 'pg_read_all_stats', 'USAGE') AND EXISTS (
           SELECT FROM :schema.pg_stat_statements(false) s
           JOIN pg_database d ON d.oid = s.dbid JOIN pg_roles r ON r.oid = s.userid
           WHERE d.datname = current_database() AND s.userid <> (SELECT oid FROM pg_roles WHERE rolname = caller.role)
             AND r.rolname <> current_user) AS lacks
FROM (SELECT ?::name AS role) AS caller
