\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

SET LOCAL search_path = pg_catalog, pg_temp;

-- A history that "amaze init" made may have this format already, and the first script has checked who owns it.
DO $migrate$
DECLARE
    member record;
BEGIN
    IF (SELECT revision FROM amaze.history_format) = 3 THEN
-- include: history-4.sql
    ELSE
        FOR member IN
            SELECT object.type, object.identity
            FROM pg_class c, pg_identify_object(c.tableoid, c.oid, 0) AS object
            WHERE c.relnamespace = to_regnamespace('amaze')::oid
              AND c.relname IN ('held_indexes', 'approvals', 'held', 'build_members', 'servers')
        LOOP
            EXECUTE 'ALTER EXTENSION amaze ADD ' || member.type || ' ' || member.identity;
        END LOOP;
    END IF;
END
$migrate$;

SELECT pg_extension_config_dump('amaze.held_indexes', '');
SELECT pg_extension_config_dump('amaze.approvals', '');
SELECT pg_extension_config_dump('amaze.servers', '');

-- A parallel pg_restore fills an extension's tables in any order, with their foreign keys in place already.
-- So these keep their ON DELETE CASCADE, and no longer check a new row.
DO $restore$
DECLARE
    checker record;
BEGIN
    FOR checker IN
        SELECT t.tgrelid::regclass AS relation, t.tgname
        FROM pg_trigger t JOIN pg_constraint k ON k.oid = t.tgconstraint AND k.conrelid = t.tgrelid
        WHERE k.connamespace = 'amaze'::regnamespace AND k.contype = 'f'
    LOOP
        EXECUTE format('ALTER TABLE %s DISABLE TRIGGER %I', checker.relation, checker.tgname);
    END LOOP;
END
$restore$;

-- include: event-triggers.sql
