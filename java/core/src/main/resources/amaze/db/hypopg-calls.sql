-- Lets a role that may not use HypoPG's schema call two of its functions, with that role's own rights.
-- The names in such a body are looked up when the function is created.
DO $do$
DECLARE
    hypopg text := (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'hypopg');
BEGIN
    EXECUTE format('CREATE OR REPLACE FUNCTION pg_temp.hypopg_create_index(ddl text) RETURNS TABLE (indexrelid oid)'
                   || ' BEGIN ATOMIC SELECT made.indexrelid FROM %s.hypopg_create_index(ddl) AS made; END', hypopg);
    EXECUTE format('CREATE OR REPLACE FUNCTION pg_temp.hypopg_get_indexdef(index oid) RETURNS text'
                   || ' RETURN %s.hypopg_get_indexdef(index)', hypopg);
    GRANT EXECUTE ON FUNCTION pg_temp.hypopg_create_index, pg_temp.hypopg_get_indexdef TO PUBLIC;
END $do$
