-- What the catalog and the cumulative statistics say of one table or partition.
SELECT quote_ident(n.nspname) AS schema, quote_ident(c.relname) AS name,
       pg_relation_size(c.oid) / current_setting('block_size')::bigint AS pages,
       c.relallvisible AS visible_pages,
       pg_stat_get_dead_tuples(c.oid) AS dead_rows,
       pg_stat_get_ins_since_vacuum(c.oid) AS inserted_rows,
       pg_stat_get_mod_since_analyze(c.oid) AS modified_rows,
       coalesce(options.fillfactor, '100') AS fillfactor,
       coalesce(options.truncates, current_setting('vacuum_truncate', true), 'on')::boolean AS truncates,
       (SELECT json_agg(attname) FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND attstattarget BETWEEN 0 AND 99) AS coarse_columns,
       (SELECT json_agg(ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (s.stxkeys)))
        FROM pg_statistic_ext s WHERE s.stxrelid = c.oid AND s.stxkind && '{f,m}') AS extended_statistics
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
    SELECT max(option_value) FILTER (WHERE option_name = 'fillfactor') AS fillfactor,
           max(option_value) FILTER (WHERE option_name = 'vacuum_truncate') AS truncates
    FROM pg_options_to_table(c.reloptions)) AS options
WHERE n.nspname = ?::name AND c.relname = ?::name AND c.relkind IN ('r', 'm')
