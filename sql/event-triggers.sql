-- The event triggers that keep amaze's indexes out of the way of an application's migrations.
-- None of them fails the command that has fired it: each reports its own error, and lets the command go on.
-- The recursive queries look costly to the planner, and JIT would compile them for seconds at each command.

CREATE FUNCTION amaze.before_ddl() RETURNS event_trigger LANGUAGE c AS 'MODULE_PATHNAME', 'amaze_before_ddl';
CREATE FUNCTION amaze.invalidate_index(oid) RETURNS void LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'amaze_invalidate_index';

-- A unique index enforces a rule, and an index that the DBA has put to another use is the DBA's.
CREATE FUNCTION amaze.is_removable(index_oid oid, comment text) RETURNS boolean
LANGUAGE sql SET search_path = pg_catalog, pg_temp AS $$
    WITH RECURSIVE member (oid, attached_by) AS (
        SELECT index_oid, NULL::xid
        UNION ALL
        SELECT h.inhrelid, h.xmin FROM member JOIN pg_inherits h ON h.inhparent = member.oid
    )
    SELECT bool_and(NOT i.indisunique AND NOT i.indisclustered
                    AND (member.attached_by IS NULL OR obj_description(member.oid, 'pg_class') IS NOT DISTINCT FROM comment
                         -- The server makes a new partition's index in the transaction that attaches it.
                         OR EXISTS (SELECT FROM pg_attribute a WHERE a.attrelid = member.oid AND a.xmin = member.attached_by)))
    FROM member JOIN pg_index i ON i.indexrelid = member.oid
$$;

-- Says whether it got the table's lock within that time. It waits 100 ms at a time, so that
-- the application's statements never queue for longer.
CREATE FUNCTION amaze.drop_index(index_oid oid, patience interval) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    usual_timeout constant text := current_setting('lock_timeout');
    deadline constant timestamptz := clock_timestamp() + patience;
BEGIN
    LOOP
        BEGIN
            PERFORM set_config('lock_timeout', '100ms', true);
            EXECUTE format('DROP INDEX %s', index_oid::regclass);
            PERFORM set_config('lock_timeout', usual_timeout, true);
            RETURN true;
        EXCEPTION WHEN lock_not_available THEN
            IF clock_timestamp() >= deadline THEN
                RETURN false;
            END IF;
            PERFORM pg_sleep(0.4);
        END;
    END LOOP;
END $$;

-- The new state is NULL where the build's own index stays, and a part or a copy goes.
CREATE FUNCTION amaze.record_removal(build amaze.builds, table_name text, index_name text, new_state text, why text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE NOTICE 'amaze removes its index % on %: %', index_name, table_name, why
        USING HINT = 'The next tuning run builds what the table needs then.'
            || CASE WHEN EXISTS (SELECT FROM pg_stat_replication)
                    THEN ' A drop can cancel a long query that reads this table on a standby.' ELSE '' END;
    INSERT INTO amaze.journal (noted_at, role_name, run_id, table_name, index_name, is_step, action, detail)
    VALUES (clock_timestamp(), build.role_name, build.run_id, table_name, index_name, false, 'removed', why);
    UPDATE amaze.builds SET state = new_state, fate = 'removed', detail = why, ended_at = clock_timestamp()
    WHERE build_id = build.build_id AND new_state IS NOT NULL;
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not record that: %', SQLERRM;
END $$;

-- Drops an index if it blocks the command or later writes, or if its table is locked anyway. If not, it makes the index
-- invalid, which takes no lock that the application would feel, and it is dropped at the commit or by the next call.
CREATE FUNCTION amaze.remove_index(member amaze.build_members, why text, blocks boolean) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    build amaze.builds;
    target record;
    new_state text;
BEGIN
    SELECT * INTO build FROM amaze.builds WHERE build_id = member.build_id;
    SELECT x.relname::text AS name, t.oid::regclass::text AS table_name, t.relkind, i.indisvalid INTO target
    FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_class t ON t.oid = i.indrelid
    WHERE i.indexrelid = member.index_oid AND amaze.is_removable(member.index_oid, build.comment);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    -- Shards and chunks would go on writing to an index that is invalid here.
    IF to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL THEN
        blocks := blocks OR member.table_oid IN (SELECT logicalrelid FROM pg_dist_partition);
    END IF;
    IF to_regclass('_timescaledb_catalog.hypertable') IS NOT NULL THEN
        blocks := blocks OR member.table_oid IN (
            SELECT to_regclass(format('%I.%I', h.schema_name, h.table_name)) FROM _timescaledb_catalog.hypertable h);
    END IF;
    IF blocks OR EXISTS (SELECT FROM pg_locks WHERE pid = pg_backend_pid() AND relation = member.table_oid
                                                AND mode = 'AccessExclusiveLock') THEN
        -- Only a wait of deadlock_timeout makes autovacuum give way. This lock blocks no read or write.
        IF target.relkind <> 'm' THEN
            EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', target.table_name);
        END IF;
        IF NOT amaze.drop_index(member.index_oid, coalesce(nullif(current_setting('lock_timeout'), '0'), '1 min')::interval) THEN
            RAISE lock_not_available USING MESSAGE = 'its table is in use';
        END IF;
        new_state := 'gone';
    ELSIF target.indisvalid THEN
        PERFORM amaze.invalidate_index(relid)
        FROM (SELECT member.index_oid UNION SELECT relid FROM pg_partition_tree(member.index_oid)) AS tree (relid);
        new_state := 'dropping';
    ELSE
        RETURN;
    END IF;
    PERFORM amaze.record_removal(build, target.table_name, target.name, CASE WHEN member.finished THEN new_state END, why);
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not remove its index %: %', member.index_oid::regclass, SQLERRM
        USING HINT = format('CALL amaze_revert(%s) drops the indexes of its run.', build.run_id);
END $$;

-- With a standby it is left to the next call, which can wait for the queries there.
CREATE FUNCTION amaze.drop_at_commit() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' SET jit = off AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_stat_replication)
       AND (SELECT bool_and(amaze.drop_index(index_oid, '0')) FROM amaze.build_members JOIN pg_index ON indexrelid = index_oid
            WHERE build_id = NEW.build_id AND NOT indisvalid) THEN
        UPDATE amaze.builds SET state = 'gone' WHERE build_id = NEW.build_id;
    END IF;
    RETURN NULL;
EXCEPTION WHEN OTHERS THEN
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER drop_at_commit AFTER UPDATE ON amaze.builds DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.fate = 'removed' AND NEW.state = 'dropping' AND OLD.state <> 'dropping')
EXECUTE FUNCTION amaze.drop_at_commit();

-- ALTER COLUMN TYPE builds each index again from its text. One stays if that cannot fail, now or on a later row.
--   alike    whether the two types take the same operators and functions
--   growth   by how many bytes a value can be longer, or -1 for no limit
--   methods  the access methods that have a default operator class for the new type
CREATE FUNCTION amaze.before_type_change(relation oid, column_name name, alike boolean, growth bigint, methods oidvector)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' SET jit = off AS $$
DECLARE
    affected record;
    -- A change of case can make a text half as long again.
    needed constant bigint := nullif(growth, -1) * 3 / 2;
BEGIN
    FOR affected IN
        WITH RECURSIVE family (oid) AS (
            SELECT relation UNION SELECT h.inhrelid FROM family JOIN pg_inherits h ON h.inhparent = family.oid
        )
        SELECT m AS member, b.spare_bytes,
               am.amname <> 'hash' AND (a.attnum = ANY (i.indkey) OR strpos(i.indexprs::text, reference) > 0) AS stored,
               strpos(concat(i.indexprs::text, replace(i.indpred::text, '{NULLTEST :arg {VAR :varno 1' || reference, '')), reference) > 0
                   OR EXISTS (SELECT FROM unnest(i.indkey::int2[], i.indclass::oid[]) AS key (attnum, class)
                              JOIN pg_opclass o ON o.oid = key.class
                              WHERE key.attnum = a.attnum AND NOT (o.opcdefault AND am.oid = ANY (methods))) AS depends_on_type
        FROM amaze.build_members m
        JOIN amaze.builds b USING (build_id)
        JOIN pg_index i ON i.indexrelid = m.index_oid
        JOIN pg_class x ON x.oid = m.index_oid
        JOIN pg_am am ON am.oid = x.relam
        JOIN pg_attribute a ON a.attrelid = m.table_oid AND a.attname = column_name,
             concat(' :varattno ', a.attnum, ' ') AS reference
        WHERE m.table_oid IN (TABLE family)
    LOOP
        IF affected.depends_on_type AND NOT alike THEN
            PERFORM amaze.remove_index(affected.member, format('it could block the change of type of the column %I', column_name), true);
        ELSIF affected.stored AND coalesce(needed > affected.spare_bytes, needed IS NULL AND (affected.spare_bytes IS NOT NULL OR NOT alike)) THEN
            PERFORM amaze.remove_index(affected.member, format('the new type of the column %I allows values that are too long for it', column_name), true);
        ELSIF affected.stored AND needed > 0 AND (affected.member).finished THEN
            UPDATE amaze.builds SET spare_bytes = spare_bytes - needed WHERE build_id = (affected.member).build_id;
        END IF;
    END LOOP;
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not check its indexes: %', SQLERRM;
END $$;

-- A DROP without CASCADE fails while an index depends on the object, or on one that goes with it.
CREATE FUNCTION amaze.before_drop(class oid, object oid)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' SET jit = off AS $$
DECLARE
    affected record;
BEGIN
    FOR affected IN
        WITH RECURSIVE dropped (classid, objid) AS (
            SELECT class, object
            UNION
            SELECT d.classid, d.objid FROM dropped JOIN pg_depend d ON d.refclassid = dropped.classid AND d.refobjid = dropped.objid
            WHERE d.deptype <> 'n'
        )
        SELECT DISTINCT m AS member
        FROM dropped
        JOIN pg_depend d ON d.refclassid = dropped.classid AND d.refobjid = dropped.objid AND d.classid = 'pg_class'::regclass
        JOIN amaze.build_members m ON m.index_oid = d.objid
        WHERE d.deptype = 'n'
    LOOP
        PERFORM amaze.remove_index(affected.member, format('it depends on %s, which is being dropped', pg_describe_object(class, object, 0)), true);
    END LOOP;
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not check its indexes: %', SQLERRM;
END $$;

CREATE FUNCTION amaze.after_function_change() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' SET jit = off AS $$
DECLARE
    affected record;
BEGIN
    FOR affected IN SELECT m AS member FROM amaze.build_members m WHERE functions_changed LOOP
        PERFORM amaze.remove_index(affected.member, 'a function that it calls has changed, so it could return wrong rows', false);
    END LOOP;
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not check its indexes: %', SQLERRM;
END $$;

CREATE FUNCTION amaze.after_drop() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET pg_stat_statements.track = 'none' SET jit = off AS $$
DECLARE
    dropped record;
    build amaze.builds;
BEGIN
    FOR dropped IN
        SELECT objid, original, object_type, address_names, address_args FROM pg_event_trigger_dropped_objects()
        WHERE object_type IN ('index', 'table constraint', 'domain constraint') AND NOT is_temporary
    LOOP
        FOR build IN
            SELECT b.* FROM amaze.builds b JOIN pg_class t ON t.oid = b.table_oid
            WHERE b.state = 'live' AND dropped.object_type = 'index' AND NOT dropped.original
              AND (b.index_oid = dropped.objid OR ARRAY[b.schema_name, b.index_name] = dropped.address_names)
        LOOP
            PERFORM amaze.record_removal(build, build.table_name, build.index_name, 'gone',
                                         format('%s has dropped a column or an object that it depended on', TG_TAG));
        END LOOP;
        -- ALTER DOMAIN leaves cache invalidations pending until the next write, and no inner block may write before that.
        IF dropped.object_type = 'domain constraint' THEN
            UPDATE amaze.builds SET state = state WHERE false;
        END IF;
        FOR build IN
            SELECT * FROM amaze.builds
            WHERE state = 'live' AND coalesce(dropped.address_args[1], dropped.address_names[cardinality(dropped.address_names)]) = ANY (constraints)
        LOOP
            PERFORM amaze.remove_index(m, format('without the %s that has been dropped, it could refuse a write', dropped.object_type), true)
            FROM (SELECT m FROM amaze.build_members m JOIN pg_class t ON t.oid = m.table_oid JOIN pg_namespace n ON n.oid = t.relnamespace
                  WHERE m.build_id = build.build_id AND m.finished AND CASE dropped.object_type
                      WHEN 'index' THEN n.nspname = dropped.address_names[1]
                      WHEN 'table constraint' THEN ARRAY[n.nspname, t.relname]::text[] = dropped.address_names[1:2]
                      ELSE true END
                  OFFSET 0) AS affected;
        END LOOP;
    END LOOP;
EXCEPTION WHEN OTHERS THEN
    RAISE NOTICE 'amaze could not check its indexes: %', SQLERRM;
END $$;

REVOKE ALL ON FUNCTION amaze.before_ddl, amaze.invalidate_index, amaze.is_removable, amaze.drop_index, amaze.record_removal,
    amaze.remove_index, amaze.drop_at_commit, amaze.before_type_change, amaze.before_drop, amaze.after_function_change,
    amaze.after_drop FROM PUBLIC;

CREATE EVENT TRIGGER amaze_before_ddl ON ddl_command_start
WHEN TAG IN ('ALTER TABLE', 'DROP FUNCTION', 'DROP ROUTINE', 'DROP OPERATOR', 'DROP TYPE', 'DROP DOMAIN', 'DROP COLLATION',
             'DROP EXTENSION', 'DROP OPERATOR CLASS', 'DROP OPERATOR FAMILY', 'DROP TEXT SEARCH CONFIGURATION')
EXECUTE FUNCTION amaze.before_ddl();

CREATE EVENT TRIGGER amaze_after_function_change ON ddl_command_end
WHEN TAG IN ('CREATE FUNCTION', 'ALTER FUNCTION', 'ALTER ROUTINE', 'DROP FUNCTION', 'DROP ROUTINE')
EXECUTE FUNCTION amaze.after_function_change();

CREATE EVENT TRIGGER amaze_after_drop ON sql_drop EXECUTE FUNCTION amaze.after_drop();

-- Migrations are often run with session_replication_role set to replica.
ALTER EVENT TRIGGER amaze_before_ddl ENABLE ALWAYS;
ALTER EVENT TRIGGER amaze_after_function_change ENABLE ALWAYS;
ALTER EVENT TRIGGER amaze_after_drop ENABLE ALWAYS;
