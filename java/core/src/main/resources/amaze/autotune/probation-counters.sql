-- The totals of each statement of this database, and what tells whether they have been reset.
SELECT json_build_object(
    'reset', (SELECT md5(extract(epoch FROM stats_reset)::text) FROM :schema.pg_stat_statements_info),
    'statements', (SELECT json_object_agg(queryid, figures) FROM (
        SELECT queryid, json_build_array(
                   sum(calls), sum(total_exec_time), sum(calls * (stddev_exec_time ^ 2 + mean_exec_time ^ 2)), sum(rows),
                   sum(shared_blks_hit + shared_blks_read + local_blks_hit + local_blks_read)) AS figures
        FROM :schema.pg_stat_statements(false) s JOIN pg_database d ON d.oid = s.dbid
        WHERE d.datname = current_database() AND queryid IS NOT NULL AND calls > 0
        GROUP BY queryid) AS totals)) AS counters
