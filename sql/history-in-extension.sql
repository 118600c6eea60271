-- Makes the history a part of the extension, and brings it to the current format. "amaze init" may have
-- created or migrated it. This file runs with only pg_catalog in the search path.
DO $history$
DECLARE
    tables constant name[] := '{runs, run_indexes, run_statements, run_steps, held_indexes, run_existing_indexes, drops,
        workloads, workload_statements, workload_sources, builds, journal, nights, approvals, servers, replicas, replica_readings,
        traffic_periods, traffic_statements, traffic_reading, outcomes, model}';
    sequences constant name[] := '{runs_run_id_seq, builds_build_id_seq, journal_entry_id_seq,
        nights_night_id_seq, outcomes_outcome_id_seq}';
    views constant name[] := '{history_format, indexes, savings, held, build_members, status}';
    member record;
BEGIN
    IF (SELECT version > 4 FROM amaze.history_format) THEN
        RAISE EXCEPTION 'the history has format %, which is from a later amaze', (SELECT revision FROM amaze.history_format)
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Upgrade this installation of amaze.';
    END IF;

    FOR member IN
        SELECT object.type, object.identity
        FROM pg_class c, pg_identify_object(c.tableoid, c.oid, 0) AS object
        WHERE c.relnamespace = 'amaze'::regnamespace AND c.relname = ANY (tables || sequences || views)
          AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')
    LOOP
        EXECUTE format('ALTER EXTENSION amaze ADD %s %s', member.type, member.identity);
    END LOOP;

    IF (SELECT revision = 3 FROM amaze.history_format) THEN
-- include: history-from-3.sql
-- include: history-views.sql
    END IF;

    FOR member IN SELECT format('amaze.%I', unnest(tables || sequences))::regclass AS relation LOOP
        PERFORM pg_extension_config_dump(member.relation, '');
    END LOOP;

    -- A parallel pg_restore fills an extension's tables in any order, with their foreign keys in place already.
    -- So these keep their ON DELETE CASCADE, and no longer check a new row.
    FOR member IN
        SELECT t.tgrelid::regclass AS relation, t.tgname
        FROM pg_trigger t JOIN pg_constraint k ON k.oid = t.tgconstraint AND k.conrelid = t.tgrelid
        JOIN pg_class c ON c.oid = t.tgrelid
        WHERE c.relnamespace = 'amaze'::regnamespace AND c.relname = ANY (tables) AND k.contype = 'f'
    LOOP
        EXECUTE format('ALTER TABLE %s DISABLE TRIGGER %I', member.relation, member.tgname);
    END LOOP;
END
$history$;
