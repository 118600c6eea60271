-- amaze's own objects in a scratch database. :owner gets the snapshot's.
CREATE ROLE :owner;
CREATE SCHEMA amaze_snapshot;
CREATE TABLE amaze_snapshot.extensions (name name);
CREATE TABLE amaze_snapshot.statements (number bigint, sql text, search_path text);
CREATE TABLE amaze_snapshot.outcomes (number bigint, state text, message text, search_path text);
CREATE TABLE amaze_snapshot.relations (oid oid, name name, shape text, attnums jsonb, facts jsonb, counters jsonb);
CREATE INDEX ON amaze_snapshot.relations (oid);
CREATE TABLE amaze_snapshot.grown (oid oid, path text, blocks_before bigint, blocks bigint);
CREATE TABLE amaze_snapshot.types (type oid PRIMARY KEY, base oid, element oid);

-- REFRESH runs a materialized view's query as its owner, in a security-restricted operation. That cannot change its
-- role or leave a deferred trigger, a cursor, a temporary object or a setting behind for the superuser's session.
CREATE FUNCTION amaze_snapshot.run() RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    task record;
BEGIN
    SET CONSTRAINTS ALL IMMEDIATE;
    FOR task IN SELECT * FROM amaze_snapshot.statements ORDER BY number LOOP
        BEGIN
            PERFORM pg_catalog.set_config('search_path', task.search_path, true);
            EXECUTE task.sql;
            INSERT INTO amaze_snapshot.outcomes VALUES (task.number, NULL, NULL, pg_catalog.current_setting('search_path'));
        EXCEPTION WHEN OTHERS OR assert_failure THEN
            INSERT INTO amaze_snapshot.outcomes VALUES (task.number, SQLSTATE, SQLERRM, task.search_path);
        END;
    END LOOP;
    RETURN 0;
END $$;
CREATE MATERIALIZED VIEW amaze_snapshot.runner AS SELECT amaze_snapshot.run() WITH NO DATA;
ALTER MATERIALIZED VIEW amaze_snapshot.runner OWNER TO :owner;

-- These answer in the place of pg_stat_get_NAME(), since no function sets the server's own counters.
CREATE FUNCTION amaze_snapshot.counter(text, oid) RETURNS bigint LANGUAGE sql STABLE
RETURN coalesce((SELECT (counters ->> $1)::bigint FROM amaze_snapshot.relations WHERE oid = $2 LIMIT 1), 0);
CREATE FUNCTION amaze_snapshot.moment(text, oid) RETURNS timestamptz LANGUAGE sql STABLE
RETURN now() - (SELECT (counters ->> $1)::bigint FROM amaze_snapshot.relations WHERE oid = $2 LIMIT 1) * interval '1 second';

-- What an index must have in common with a dropped one of its name to take over its size.
CREATE FUNCTION amaze_snapshot.shape(oid) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT concat_ws(' ', indrelid, indkey, relam, indpred IS NULL) FROM pg_index JOIN pg_class ON oid = indexrelid WHERE oid = $1);

-- The operator of a type's default B-tree operator class, as ANALYZE finds it. Strategy 1 is < and 3 is =.
CREATE FUNCTION amaze_snapshot.operator(type oid, strategy integer) RETURNS oid LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT amopopr
        FROM pg_type t, pg_opclass JOIN pg_type input ON input.oid = opcintype
        JOIN pg_amop ON amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype AND amopstrategy = strategy
        WHERE t.oid = type AND opcdefault AND opcmethod = 403 AND opcintype = ANY (
            ARRAY(SELECT casttarget FROM pg_cast WHERE castsource = type AND castmethod = 'b' AND castcontext = 'i') || type
            || CASE WHEN t.typcategory = 'A' THEN 'anyarray' WHEN t.typtype = 'e' THEN 'anyenum' WHEN t.typtype = 'r' THEN 'anyrange'
                    WHEN t.typtype = 'm' THEN 'anymultirange' END::regtype::oid)
        ORDER BY opcintype = type DESC, input.typispreferred DESC LIMIT 1), 0);
END $$;

-- Whether reading a value of a type runs only the server's code. A domain inside it, or a range's subtype_diff,
-- could run the snapshot's as a superuser.
CREATE FUNCTION amaze_snapshot.is_plain(oid) RETURNS boolean LANGUAGE sql STABLE
RETURN (SELECT e.typtype IN ('b', 'e') AND e.typcategory <> 'A'
               AND NOT EXISTS (SELECT FROM pg_range WHERE base IN (rngtypid, rngmultitypid) AND rngsubdiff <> 0 AND rngtypid >= 16384)
        FROM amaze_snapshot.types JOIN pg_type e ON e.oid = element WHERE type = $1);

-- One row of pg_statistic. The planner trusts a slot's lengths, so one with wrong lengths is left out.
CREATE FUNCTION amaze_snapshot.set_statistics(relation oid, number integer, its_type oid, its_collation oid, facts jsonb)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    s record;
BEGIN
    SELECT array_agg(kind) AS kinds, array_agg(numbers::text) AS numbers, array_agg(list::text) AS lists,
           array_agg(CASE kind WHEN 4 THEN element WHEN 6 THEN 'float8'::regtype
                               WHEN 7 THEN (SELECT rngtypid FROM pg_range WHERE base IN (rngtypid, rngmultitypid)) ELSE base END) AS types,
           array_agg(CASE WHEN kind <= 3 THEN amaze_snapshot.operator(base, CASE kind WHEN 1 THEN 3 ELSE 1 END)
                          WHEN kind <= 5 THEN amaze_snapshot.operator(element, 3)
                          WHEN kind = 6 THEN amaze_snapshot.operator('float8'::regtype, 1) ELSE 0 END) AS operators,
           array_agg(CASE WHEN base = 'tsvector'::regtype THEN 100 WHEN kind <= 5 THEN its_collation ELSE 0 END) AS collations
    INTO s
    FROM amaze_snapshot.types, jsonb_to_recordset(facts -> 'slots') AS slot (kind smallint, numbers real[], "values" text[]),
         LATERAL (SELECT slot."values" AS list) AS named
    WHERE type = its_type AND (list IS NULL OR amaze_snapshot.is_plain(its_type))
      AND CASE kind WHEN 1 THEN cardinality(numbers) = cardinality(list) WHEN 2 THEN cardinality(list) > 1
                    WHEN 3 THEN cardinality(numbers) = 1 WHEN 4 THEN cardinality(numbers) - cardinality(list) IN (2, 3) AND element <> base
                    WHEN 5 THEN cardinality(numbers) > 2 WHEN 6 THEN cardinality(numbers) = 1 AND list IS NOT NULL
                    WHEN 7 THEN cardinality(list) > 1 END;
    INSERT INTO pg_statistic VALUES (
        relation, number, (facts ->> 'inherited')::boolean, (facts ->> 'null_frac')::real, (facts ->> 'avg_width')::integer,
        (facts ->> 'n_distinct')::real,
        coalesce(s.kinds[1], 0), coalesce(s.kinds[2], 0), coalesce(s.kinds[3], 0), coalesce(s.kinds[4], 0), coalesce(s.kinds[5], 0),
        coalesce(s.operators[1], 0), coalesce(s.operators[2], 0), coalesce(s.operators[3], 0), coalesce(s.operators[4], 0), coalesce(s.operators[5], 0),
        coalesce(s.collations[1], 0), coalesce(s.collations[2], 0), coalesce(s.collations[3], 0), coalesce(s.collations[4], 0), coalesce(s.collations[5], 0),
        s.numbers[1]::real[], s.numbers[2]::real[], s.numbers[3]::real[], s.numbers[4]::real[], s.numbers[5]::real[],
        array_in(s.lists[1]::cstring, s.types[1], -1), array_in(s.lists[2]::cstring, s.types[2], -1), array_in(s.lists[3]::cstring, s.types[3], -1),
        array_in(s.lists[4]::cstring, s.types[4], -1), array_in(s.lists[5]::cstring, s.types[5], -1));
EXCEPTION WHEN data_exception THEN
    -- The column has another type by now, which its values do not fit.
    IF jsonb_array_length(facts -> 'slots') = 0 THEN
        RAISE;
    END IF;
    PERFORM amaze_snapshot.set_statistics(relation, number, its_type, its_collation, facts || '{"slots": []}');
END $$;

GRANT USAGE ON SCHEMA amaze_snapshot TO :owner;
GRANT SELECT ON amaze_snapshot.statements, amaze_snapshot.relations TO :owner;
GRANT INSERT ON amaze_snapshot.outcomes TO :owner;
GRANT CREATE, TEMPORARY ON DATABASE :database TO :owner
