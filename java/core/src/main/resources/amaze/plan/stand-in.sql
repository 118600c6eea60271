-- What a stand-in needs of a relation: a view's query, or the columns of a table that Citus has in shards. The table
-- gets the unique keys on plain columns, which ON CONFLICT and GROUP BY need, and nothing that could run a user's code.
SELECT n.nspname AS schema, c.relname AS name,
       CASE WHEN c.relkind = 'v' THEN pg_get_viewdef(c.oid) END AS query,
       CASE WHEN c.oid IN (SELECT logicalrelid FROM pg_dist_partition) THEN concat_ws(', ',
           (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
           (SELECT string_agg(format('%s (%s)', CASE WHEN indisprimary THEN 'PRIMARY KEY' ELSE 'UNIQUE' END,
                                     (SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute
                                      WHERE attrelid = c.oid AND attnum = ANY (indkey[0:indnkeyatts - 1]))), ', ')
            FROM pg_index WHERE indrelid = c.oid AND indisunique AND indexprs IS NULL))
       END AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = ?::oid AND n.nspname NOT IN ('pg_catalog', 'information_schema')
