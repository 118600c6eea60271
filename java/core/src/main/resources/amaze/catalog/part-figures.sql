-- What one server knows of some tables and indexes, each given as [schema, name]. Nothing here may wait for a lock,
-- so a locked one counts as it was last seen. Rows are counted as in table.sql.
WITH locked AS MATERIALIZED (
    SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
), part AS MATERIALIZED (
    SELECT place, c.oid, c.relpages, c.reltuples, c.reltoastrelid, c.oid IN (TABLE locked) AS is_locked,
           current_setting('block_size')::bigint AS block
    FROM json_array_elements(:names) WITH ORDINALITY AS wanted (name, place)
    JOIN pg_namespace n ON n.nspname = (name ->> 0)::name
    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = (name ->> 1)::name
)
SELECT place, size.pages, size.pages * block AS bytes, size.toast_bytes,
       CASE WHEN reltuples > 0 AND relpages > 0 THEN reltuples::float8 / relpages * size.pages
            WHEN size.pages > 0 THEN greatest(pg_stat_get_live_tuples(part.oid), size.pages) ELSE 0 END AS rows,
       CASE WHEN size.pages > 0 THEN greatest(reltuples::float8, pg_stat_get_live_tuples(part.oid)) ELSE 0 END AS live_rows,
       greatest(coalesce(heap.tuples, reltuples), 0)::float8 AS table_rows, i.indisvalid AS valid,
       reltuples >= 0 AS analyzed,
       extract(epoch FROM clock_timestamp() - greatest(pg_stat_get_last_analyze_time(part.oid),
                                                       pg_stat_get_last_autoanalyze_time(part.oid)))::bigint AS age,
       pg_stat_get_numscans(part.oid) AS scans, pg_stat_get_tuples_returned(part.oid) AS entries_read,
       pg_stat_get_tuples_inserted(part.oid) AS inserted, pg_stat_get_tuples_updated(part.oid) AS updated,
       pg_stat_get_tuples_hot_updated(part.oid) AS hot_updated
FROM part
LEFT JOIN pg_index i ON i.indexrelid = part.oid
LEFT JOIN LATERAL (SELECT t.reltuples FROM pg_class t WHERE t.oid = i.indrelid) AS heap (tuples) ON true
CROSS JOIN LATERAL (
    SELECT CASE WHEN is_locked THEN relpages ELSE coalesce(pg_relation_size(part.oid), 0) / block END AS pages,
           CASE WHEN is_locked OR reltoastrelid = 0 THEN 0 ELSE coalesce(pg_relation_size(reltoastrelid), 0) END AS toast_bytes
    OFFSET 0) AS size
