-- The indexes that a REINDEX or a VACUUM FULL rebuilds, one at a time. Only that can run inside a function.
DECLARE
    each regclass;
BEGIN
    FOR each IN
        SELECT c.oid FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
        WHERE c.relkind = 'i' AND pg_catalog.pg_has_role(c.relowner, 'USAGE') AND c.relnamespace <> 'pg_toast'::regnamespace
          AND (:target IS NULL OR :target IN (
                   VALUES (c.oid), (i.indrelid), (c.relnamespace)
                   UNION ALL SELECT pg_catalog.pg_partition_ancestors(c.oid)
                   UNION ALL SELECT pg_catalog.pg_partition_ancestors(i.indrelid)))
    LOOP
        EXECUTE 'REINDEX INDEX ' || each;
    END LOOP;
END
