-- Each row hides one of amaze's indexes from the planner, in every backend that has amaze preloaded.
-- hiding_rules.c reads the first seven columns by their position. An index fits a row if it is on that table or on one
-- of its partitions, and its name starts with "work_name" or it has this comment.
-- VACUUM must not truncate the table, because that locks out its readers.
CREATE TABLE amaze.hidings (
    table_oid     oid NOT NULL,
    schema_name   name NOT NULL,
    relation_name name NOT NULL,
    work_name     name NOT NULL,
    comment       text NOT NULL,
    -- NULL hides the index from all statements.
    queryid       bigint,
    -- The statement is also known by this hash, which no value, list length or OID changes: see fingerprint.c.
    fingerprint   bigint,
    build_id      bigint NOT NULL,
    query         text,
    hidden_at     timestamptz NOT NULL,
    reason        text NOT NULL
) WITH (vacuum_truncate = off);
ALTER TABLE amaze.hidings ALTER comment SET STORAGE PLAIN;
CREATE UNIQUE INDEX hidings_key ON amaze.hidings (build_id, coalesce(queryid, 0));
SELECT pg_extension_config_dump('amaze.hidings', '');

CREATE FUNCTION amaze.hidings_changed() RETURNS trigger LANGUAGE c AS 'MODULE_PATHNAME', 'amaze_hidings_changed';
REVOKE ALL ON FUNCTION amaze.hidings_changed FROM PUBLIC;
CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE ON amaze.hidings FOR EACH ROW EXECUTE FUNCTION amaze.hidings_changed();
CREATE TRIGGER emptied AFTER TRUNCATE ON amaze.hidings EXECUTE FUNCTION amaze.hidings_changed();
ALTER TABLE amaze.hidings ENABLE ALWAYS TRIGGER changed, ENABLE ALWAYS TRIGGER emptied;

-- It leaves out the rows whose index has been dropped, and which hide nothing any more.
CREATE VIEW amaze.hidden_indexes AS
SELECT coalesce(built.table_name, b.table_name, format('%I.%I', h.schema_name, h.relation_name)) AS table_name,
       coalesce(built.index_name, b.index_name, h.work_name::text) COLLATE "default" AS index_name,
       h.queryid, h.query, h.hidden_at, h.reason, exposed.because IS NULL AS in_effect, h.build_id,
       exposed.because AS exposed_because
FROM amaze.hidings h
LEFT JOIN amaze.builds b ON b.build_id = h.build_id
LEFT JOIN LATERAL (
    SELECT format('%I.%I', n.nspname, t.relname) AS table_name, x.relname::text AS index_name,
           i.indisunique OR i.indisexclusion AS enforces
    FROM pg_description d
    JOIN pg_index i ON i.indexrelid = d.objoid
    JOIN pg_class x ON x.oid = i.indexrelid
    JOIN pg_class t ON t.oid = i.indrelid
    JOIN pg_namespace n ON n.oid = t.relnamespace
    WHERE d.classoid = 'pg_class'::regclass AND d.description = h.comment
      AND (t.oid = h.table_oid OR (n.nspname, t.relname) = (h.schema_name, h.relation_name))
) AS built ON true
CROSS JOIN LATERAL (
    SELECT CASE
        WHEN NOT EXISTS (SELECT FROM pg_settings WHERE name = 'amaze.max_statements') THEN 'amaze is not preloaded'
        WHEN built.enforces THEN 'it enforces a constraint'
        END
) AS exposed (because)
WHERE built.index_name IS NOT NULL OR b.state = 'building'
   OR EXISTS (SELECT FROM pg_class WHERE relkind = 'i' AND starts_with(relname, h.work_name));
COMMENT ON VIEW amaze.hidden_indexes IS 'the indexes that amaze hides from all statements, or from one';
