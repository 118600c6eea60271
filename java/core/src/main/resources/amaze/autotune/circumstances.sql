-- Partitions come and go with their indexes, and a rebuild gives an index another oid.
-- An approval, a constraint or another type can release an index that is held.
WITH held AS (
    SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE jsonb_build_array(n.nspname, c.relname) IN (SELECT table_state -> 'table' FROM amaze.held_indexes WHERE is_current)
), indexed AS (
    SELECT oid, relname, relispartition FROM pg_class WHERE oid IN (SELECT table_oid FROM amaze.builds WHERE state = 'live')
), facts (fact) AS (
    SELECT ?::text
    UNION ALL
    SELECT i.indrelid || ' ' || x.relname
    FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
    WHERE i.indisvalid AND NOT x.relispartition AND x.relpersistence <> 't' AND x.relnamespace <> 'pg_toast'::regnamespace
    UNION ALL
    SELECT concat_ws(' ', role_name, hazard, table_name, column_name, expression) FROM amaze.approvals
    UNION ALL
    SELECT concat_ws(' ', attrelid, attnum, atttypid, atttypmod) FROM pg_attribute WHERE attrelid IN (TABLE held)
    UNION ALL
    SELECT oid::text FROM pg_constraint WHERE conrelid IN (TABLE held) OR contypid <> 0
    UNION ALL
    SELECT evtname || evtenabled::text FROM pg_event_trigger
    UNION ALL
    -- A table may be due the indexes of its family when it is created, and each time it has grown fourfold.
    SELECT c.oid || ' ' || floor(ln(greatest(c.reltuples, pg_stat_get_live_tuples(c.oid)) + 300) / ln(4))
    FROM pg_class c
    WHERE c.relkind IN ('r', 'p', 'm') AND c.relpersistence <> 't' AND c.oid NOT IN (SELECT oid FROM indexed)
      AND (c.relname IN (SELECT relname FROM indexed)
           OR c.relispartition AND pg_partition_root(c.oid) IN (SELECT pg_partition_root(oid) FROM indexed WHERE relispartition))
    UNION ALL
    -- These may not make room for others in this run.
    SELECT build_id::text FROM amaze.builds WHERE state = 'live' AND uncounted_at > now() - interval '12 hours'
)
SELECT encode(sha256(convert_to(string_agg(fact, ' ' ORDER BY fact), getdatabaseencoding())), 'hex') AS digest FROM facts
