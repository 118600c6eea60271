-- The size and the counters of each table and index.
SELECT c.oid, json_strip_nulls(json_build_object(
    'schema', nspname, 'name', c.relname, 'pages', size.pages,
    'toast_pages', pg_relation_size(nullif(c.reltoastrelid, 0)) / current_setting('block_size')::bigint,
    'relpages', c.relpages, 'reltuples', c.reltuples, 'relallvisible', c.relallvisible, 'valid', indisvalid,
    'counters', json_build_object(
        'numscans', pg_stat_get_numscans(c.oid), 'tuples_returned', pg_stat_get_tuples_returned(c.oid),
        'tuples_inserted', pg_stat_get_tuples_inserted(c.oid), 'tuples_updated', pg_stat_get_tuples_updated(c.oid),
        'tuples_hot_updated', pg_stat_get_tuples_hot_updated(c.oid), 'tuples_deleted', pg_stat_get_tuples_deleted(c.oid),
        'live_tuples', pg_stat_get_live_tuples(c.oid), 'dead_tuples', pg_stat_get_dead_tuples(c.oid),
        'mod_since_analyze', pg_stat_get_mod_since_analyze(c.oid), 'ins_since_vacuum', pg_stat_get_ins_since_vacuum(c.oid),
        'last_analyze_time', extract(epoch FROM now() - pg_stat_get_last_analyze_time(c.oid))::bigint,
        'last_autoanalyze_time', extract(epoch FROM now() - pg_stat_get_last_autoanalyze_time(c.oid))::bigint))) AS facts
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_index ON indexrelid = c.oid
CROSS JOIN LATERAL (SELECT coalesce(pg_relation_size(c.oid), 0) / current_setting('block_size')::bigint AS pages) AS size
WHERE c.relkind IN ('r', 'p', 'm', 'i', 'I') AND nspname = ANY (?::name[])
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = coalesce(indrelid, c.oid) AND deptype = 'e')
ORDER BY c.oid
