-- The tables of some names in some schemas, each summed over its partitions. There may be tens of
-- thousands, so only one that was never analyzed is opened, and only one that may be large enough
-- for an index is described. Nothing here waits for a lock.
WITH RECURSIVE copy AS MATERIALIZED (
    SELECT c.oid, c.relname, c.relkind, c.relowner, c.relnamespace, n.nspname
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relname IN (SELECT json_array_elements_text(?::json)::name)
      AND n.nspname IN (SELECT json_array_elements_text(?::json)::name)
      AND c.relkind IN ('r', 'p', 'm') AND NOT c.relispartition
), member (top, oid) AS (
    SELECT oid, oid FROM copy
    UNION ALL
    SELECT member.top, h.inhrelid
    FROM member JOIN pg_inherits h ON h.inhparent = member.oid JOIN pg_class c ON c.oid = h.inhrelid AND c.relispartition
), leaf AS (
    SELECT member.top, c.oid, c.reltuples,
           CASE WHEN c.reltuples > 0 OR c.oid IN (SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock')
                THEN c.relpages
                ELSE coalesce(pg_relation_size(c.oid), 0) / current_setting('block_size')::bigint END AS pages,
           -- The counters lag behind a load, and after a reset they have only the rows that came since.
           CASE WHEN coalesce(pg_stat_get_last_analyze_time(c.oid), pg_stat_get_last_autoanalyze_time(c.oid)) IS NULL
                     OR pg_stat_get_tuples_deleted(c.oid) = 0
                THEN greatest(c.reltuples, pg_stat_get_live_tuples(c.oid))
                ELSE pg_stat_get_live_tuples(c.oid) END AS rows
    FROM member JOIN pg_class c USING (oid)
    WHERE c.relkind IN ('r', 'm')
), storage AS MATERIALIZED (
    SELECT top AS oid, count(*) AS partitions, sum(rows) AS rows,
           sum(CASE WHEN reltuples <= 0 THEN pages WHEN rows = 0 THEN 0 ELSE pages * greatest(1, rows / reltuples) END)::bigint AS pages
    FROM leaf GROUP BY top
)
SELECT c.oid, c.nspname AS schema, c.relname AS name, quote_ident(c.nspname) AS quoted_schema, quote_ident(c.relname) AS quoted_name,
       pg_get_userbyid(c.relowner) AS owner, storage.rows, storage.pages, storage.partitions, described.*
FROM copy c
JOIN storage USING (oid)
LEFT JOIN LATERAL (
    SELECT has_any_column_privilege(?::name, c.oid, 'SELECT') AS readable,
           -- A type of the tenant's own has another OID in each schema.
           (SELECT concat(c.relkind, hashtextextended(string_agg(concat_ws(' ', a.attname, a.atttypmod, a.attcollation, a.attgenerated,
                       CASE WHEN a.atttypid < 16384 THEN a.atttypid::text ELSE (SELECT typname::text FROM pg_type WHERE oid = a.atttypid) END),
                       ',' ORDER BY a.attname), 0))
            FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS shape,
           (SELECT json_agg(concat_ws(' ', i.indclass, i.indoption, i.indcollation, i.indnkeyatts,
                       ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = i.indexrelid ORDER BY attnum),
                       hashtextextended(regexp_replace(concat(i.indexprs, i.indpred), ':location \S+', '', 'g'), 0)))
            FROM pg_index i WHERE i.indrelid = c.oid AND i.indisvalid) AS indexes,
           (SELECT sum(hashtextextended(regexp_replace(k.conbin::text, ':location \S+', '', 'g'), 0))
            FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'c') AS checks,
           -- Of a column that one value dominates, also the digests and shares of its most common values.
           (SELECT json_object_agg(s.attname, json_build_array(s.n_distinct, s.avg_width, greatest(s.null_frac, s.most_common_freqs[1]),
                       CASE WHEN s.most_common_freqs[1] > 0.25 THEN (
                           SELECT json_object_agg(hashtext(value), share)
                           FROM unnest((s.most_common_vals::text::text[])[1:12], s.most_common_freqs[1:12]) AS common (value, share)
                           WHERE value IS NOT NULL) END))
            FROM pg_stats s
            WHERE s.schemaname = c.nspname AND s.tablename = c.relname
              AND s.attname = ANY (ARRAY(SELECT json_array_elements_text(?::json -> c.relname::text)::name))) AS statistics
    WHERE storage.pages >= ?::bigint
    OFFSET 0) AS described ON true
