-- For each table, given as [schema, name]: a digest of what the planner may read about it and about its parents, and
-- of the planner's settings. Only a superuser can compute it, so a digest that includes it confirms no guess of a value.
WITH RECURSIVE wanted (name) AS (
    SELECT json_array_elements(?::json)::text
), family (name, oid) AS (
    SELECT name, c.oid
    FROM wanted
    JOIN pg_namespace n ON n.nspname = (name::json ->> 0)::name
    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = (name::json ->> 1)::name
    UNION
    SELECT name, inhparent FROM family JOIN pg_inherits ON inhrelid = family.oid
), relations (oid) AS (
    SELECT DISTINCT oid FROM family
), states (oid, digest) AS MATERIALIZED (
    SELECT t.oid, sha256(convert_to(string_agg(fact, ' ' ORDER BY fact COLLATE "C"), getdatabaseencoding()))
    FROM relations t
    CROSS JOIN LATERAL (SELECT t.oid || ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = t.oid)) AS own (oids)
    CROSS JOIN LATERAL (
        SELECT ROW(c.oid, relname, relfilenode, relpages, reltuples, relallvisible, reloptions, spcoptions)::text
        FROM pg_class c LEFT JOIN pg_tablespace s ON s.oid = c.reltablespace WHERE c.oid = ANY (own.oids)
        UNION ALL
        SELECT s::text FROM pg_statistic s WHERE starelid = ANY (own.oids)
        UNION ALL
        SELECT d::text FROM pg_statistic_ext e JOIN pg_statistic_ext_data d ON d.stxoid = e.oid WHERE stxrelid = t.oid
        UNION ALL
        SELECT ROW(attnum, xmin)::text FROM pg_attribute WHERE attrelid = t.oid
        UNION ALL
        SELECT ROW(indexrelid, indisvalid)::text FROM pg_index WHERE indrelid = t.oid
        UNION ALL
        SELECT ROW(oid, convalidated)::text FROM pg_constraint WHERE conrelid = t.oid
        UNION ALL
        SELECT ROW(build_id, queryid)::text FROM amaze.hidings WHERE table_oid = t.oid
    ) AS facts (fact)
    GROUP BY t.oid
), settings (digest) AS MATERIALIZED (
    SELECT convert_to(concat(current_setting('amaze.show_indexes', true), '/', current_setting('amaze.hide_indexes', true),
                             string_agg(name || setting, ' ' ORDER BY name)), getdatabaseencoding())
    FROM pg_settings
    WHERE context = 'user' AND name ~ '^enable_|_cost$|^geqo|_limit$|parallel|_mem|^effective_|^cursor_|^constraint_|^recursive_'
       OR name IN ('server_version_num', 'shared_preload_libraries', 'compute_query_id')
)
SELECT name, encode(sha256(coalesce(string_agg(states.digest, '' ORDER BY oid), '') || (TABLE settings)), 'hex') AS digest
FROM wanted LEFT JOIN (family JOIN states USING (oid)) USING (name)
GROUP BY name
