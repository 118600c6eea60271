-- The tables with statistics that pg_stats and pg_stats_ext keep from this role.
SELECT c.oid::regclass AS name FROM pg_class c
WHERE c.oid = ANY (?::oid[]) AND relkind IN ('r', 'p', 'm') AND reltuples > 0
  AND (NOT has_table_privilege(c.oid, 'SELECT') OR row_security_active(c.oid)
       OR NOT pg_has_role(relowner, 'USAGE') AND (EXISTS (SELECT FROM pg_statistic_ext WHERE stxrelid = c.oid)
                                                  OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indexprs IS NOT NULL)))
ORDER BY relpages DESC
