-- What sanitize-calls.sql calls.
SET client_min_messages = warning;
CREATE EXTENSION amaze CASCADE;

-- Values of every way of storage, around the limits of a value and of all values.
CREATE FUNCTION with_values(size integer) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    long text := repeat(chr(233), size);
    numbers integer[] := '{}';
    branch pgbench_branches;
    span interval := size * interval '1 s';
    nothing text;
BEGIN
    numbers[size / 4] := size;
    SELECT * INTO branch FROM pgbench_branches;
    RETURN (SELECT count(*) FROM pgbench_tellers t
            WHERE filler IN (long, nothing, long || 'a') OR tid = ANY (numbers) OR bid = branch.bid
               OR tbalance * interval '1 s' > span OR branch IS NULL);
END $$;

-- More statements than there are reservoirs, with texts around their limit.
CREATE PROCEDURE with_text(size integer) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('SELECT %s 1 FROM pgbench_branches WHERE filler IN (%L, $1, $2, $3)', repeat('bid, ', size % 40), repeat('a', size))
        USING repeat('b', size / 6), repeat('c', size / 6), repeat('d', size / 60);
END $$;

CREATE PROCEDURE canceled(number integer) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(1) FROM pgbench_branches WHERE bid <> -number;
EXCEPTION WHEN query_canceled THEN
    NULL;
END $$;

CREATE PROCEDURE what_if(number integer) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('amaze.what_if', json_build_object('run', (number / 1000)::text, 'indexes', json_build_array(
        json_build_object('name', 'unbuilt', 'table', 'pgbench_tellers'::regclass::oid::text, 'role', current_user, 'search_path', '',
                          'ddl', 'CREATE INDEX ON t USING gist (int4range(0, tid)) INCLUDE (bid)', 'bytes_per_row', '9', 'share', '1',
                          'table_rows', '10', 'samples', ARRAY['SELECT int4range(0, tid) FROM public.pgbench_tellers'])))::text, true);
    EXECUTE 'EXPLAIN SELECT bid FROM pgbench_tellers WHERE int4range(0, tid) @> 3';
END $$;

-- An index that is hidden and shown while others plan with its table, which has a second index.
CREATE INDEX by_branch ON pgbench_tellers (bid);
CREATE INDEX ON pgbench_tellers (filler);
COMMENT ON INDEX by_branch IS 'hidden';
CREATE PROCEDURE hide(number integer) LANGUAGE plpgsql AS $$
BEGIN
    LOCK TABLE amaze.hidings IN SHARE ROW EXCLUSIVE MODE;
    DELETE FROM amaze.hidings WHERE number % 3 = 0;
    INSERT INTO amaze.hidings VALUES ('pgbench_tellers'::regclass, 'public', 'pgbench_tellers', 'amaze_building', 'hidden',
                                      nullif(number % 4, 0), nullif(number % 4, 0), number, NULL, now(), '') ON CONFLICT DO NOTHING;
END $$;
