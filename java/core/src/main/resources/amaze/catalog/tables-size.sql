-- pg_table_size() would wait for a locked table, so such a one counts as it was last seen.
SELECT coalesce(sum(CASE WHEN c.oid IN (SELECT relation FROM pg_locks
                                        WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock')
                         THEN c.relpages * current_setting('block_size')::bigint
                         ELSE pg_table_size(c.oid) END), 0) AS size
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND c.relpersistence <> 't'
  AND n.nspname NOT IN ('pg_catalog', 'information_schema', 'amaze_snapshot')
  AND NOT (n.nspname = 'amaze' AND to_regclass('amaze.history_format') IS NOT NULL)
