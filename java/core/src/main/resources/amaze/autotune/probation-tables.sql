-- For each index: the names by which a statement can reach its table, the columns of its first key, and the pages of its table.
SELECT i.indexrelid AS oid,
       (WITH RECURSIVE kin (oid) AS (
            SELECT i.indrelid
            UNION
            SELECT CASE kin.oid WHEN h.inhparent THEN h.inhrelid ELSE h.inhparent END
            FROM kin JOIN pg_inherits h ON kin.oid IN (h.inhparent, h.inhrelid)
        ), reach (oid) AS (
            TABLE kin
            UNION
            SELECT r.ev_class FROM reach
            JOIN pg_depend d ON d.refclassid = 'pg_class'::regclass AND d.refobjid = reach.oid AND d.classid = 'pg_rewrite'::regclass
            JOIN pg_rewrite r ON r.oid = d.objid
        )
        SELECT json_build_object(
            'relations', (SELECT json_agg(relname) FROM kin JOIN pg_class USING (oid)),
            'views', (SELECT json_agg(relname) FROM reach JOIN pg_class USING (oid) WHERE relkind IN ('v', 'm')),
            'pages', (SELECT sum(greatest(relpages, 0)) FROM kin JOIN pg_class USING (oid)),
            'functions', (SELECT json_agg(p.proname) FROM pg_proc p, pg_class t
                          WHERE t.oid = i.indrelid AND p.oid >= 16384 AND strpos(lower(p.prosrc), lower(t.relname)) > 0))) AS facts,
       (SELECT json_agg(a.attname) FROM pg_attribute a
        WHERE a.attrelid = i.indrelid
          AND (a.attnum = i.indkey[0] OR i.indkey[0] = 0 AND a.attnum IN (
              SELECT refobjsubid FROM pg_depend
              WHERE classid = 'pg_class'::regclass AND objid = i.indexrelid AND refobjid = i.indrelid))) AS first_columns
FROM pg_index i
WHERE i.indexrelid IN (SELECT json_array_elements_text(?::json)::oid)
