-- What tells whether an index's scans can have been the planner's probes. It probes the first column of
-- a B-tree that has no predicate. The parameters are its table's TableReach, amaze's mark, and the index.
SELECT a.attname AS first_column,
       (SELECT json_agg(relname) FROM pg_class
        WHERE oid = own.indexrelid OR pg_partition_root(oid) = own.indexrelid) AS indexes,
       -- Each of these can scan the index in a statement that amaze does not see.
       EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND conrelid = own.indrelid AND a.attnum = ANY (conkey))
       OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid IN (SELECT json_array_elements_text(given.tables)::oid))
       OR EXISTS (SELECT FROM :schema.pg_stat_statements s JOIN pg_database d ON d.oid = s.dbid
                  WHERE d.datname = current_database() AND strpos(s.query, given.mark) = 0
                    AND s.query ~* ('(\mdo\s*(\$|''|language\M)|\mrefresh\s+materialized\M|\mcopy\s*\(|\mcreate\s.*\m(table|materialized)\s.*\mas\M).*'
                                    || given.pattern))
       OR (SELECT dealloc > 0 FROM :schema.pg_stat_statements_info) AS has_unseen_readers
FROM (VALUES (?::json, ?::text, ?::text)) AS given (tables, pattern, mark), pg_index own
JOIN pg_class x ON x.oid = own.indexrelid
JOIN pg_am am ON am.oid = x.relam AND am.amname = 'btree'
JOIN pg_attribute a ON a.attrelid = own.indrelid AND a.attnum = own.indkey[0]
WHERE own.indexrelid = ?::oid AND own.indpred IS NULL
