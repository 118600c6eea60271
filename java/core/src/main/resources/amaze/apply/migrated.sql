-- Each pair of an advised index and a valid index of its table that is newer than the advice, and of which
-- amaze knows nothing. The latest advice comes first.
-- The server does not record when an index became valid. The transaction that made it so lies between those
-- of two readings of pg_stat_statements, which is all that a comparison needs.
WITH advice AS (
    SELECT DISTINCT ON (table_name, ddl) run_id, table_name, index_name, ddl, saving_pct, age(run.xmin) AS age
    FROM (SELECT run_id, table_name, index_name, ddl, saving_pct FROM amaze.run_indexes
          UNION ALL
          SELECT run_id, table_name, index_name, ddl, saving_pct FROM amaze.held_indexes) AS advised
    JOIN (SELECT run_id, command, xmin FROM amaze.runs) AS run USING (run_id)
    WHERE command <> 'evaluate' OR saving_pct > 0
    ORDER BY table_name, ddl, run_id DESC
), unknown AS (
    SELECT x.oid, x.relname AS name, format('%I.%I', n.nspname, t.relname) AS table_name, age(i.xmin) AS age
    FROM pg_index i
    JOIN pg_class x ON x.oid = i.indexrelid
    JOIN pg_class t ON t.oid = i.indrelid
    JOIN pg_namespace n ON n.oid = t.relnamespace
    WHERE i.indisvalid AND NOT x.relispartition
      AND x.oid NOT IN (SELECT index_oid FROM amaze.build_members)
      AND (n.nspname, x.relname) NOT IN (
          SELECT schema_name, index_name FROM amaze.builds WHERE fate = 'handed over' OR by_migration AND ended_at IS NULL)
      AND x.oid NOT IN (SELECT index_oid FROM amaze.builds WHERE fate = 'handed over' AND index_oid IS NOT NULL)
)
SELECT advice.run_id, table_name, advice.index_name, advice.ddl, advice.saving_pct, unknown.oid, unknown.name,
       round(1000000 * extract(epoch FROM (
           SELECT max(ended_at) FROM amaze.traffic_periods p WHERE age(p.xmin) > unknown.age))) AS before,
       round(1000000 * extract(epoch FROM least(
           (SELECT min(ended_at) FROM amaze.traffic_periods p WHERE age(p.xmin) <= unknown.age),
           (SELECT read_at FROM amaze.traffic_reading r WHERE age(r.xmin) <= unknown.age),
           clock_timestamp()))) AS after
FROM advice JOIN unknown USING (table_name)
WHERE unknown.age < advice.age
ORDER BY advice.run_id DESC, unknown.oid
