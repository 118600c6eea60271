-- The most that each index's age can be. The server does not record when an index was built. It may
-- know when that transaction committed, or that it came after the one of the table's last ANALYZE.
SELECT i.indexrelid AS oid, (1000 * extract(epoch FROM clock_timestamp() - built.after))::bigint AS age
FROM pg_index i
JOIN pg_attribute a ON a.attrelid = i.indexrelid AND a.attnum = 1
CROSS JOIN LATERAL (
    SELECT coalesce(
        CASE WHEN current_setting('track_commit_timestamp')::boolean AND NOT pg_is_in_recovery()
             THEN pg_xact_commit_timestamp(a.xmin) END,
        CASE WHEN age(a.xmin) >= 0 AND age(a.xmin) < (:analyzed)
             THEN greatest(pg_stat_get_last_analyze_time(i.indrelid), pg_stat_get_last_autoanalyze_time(i.indrelid))
        END) AS after
) AS built
WHERE built.after IS NOT NULL
