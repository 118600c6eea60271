-- Makes pg_stat_statements show each entry's counters times a factor. The factors are JSON, by query id.
DO $$
BEGIN
    IF to_regproc('recorded_statements') IS NULL THEN
        ALTER FUNCTION pg_stat_statements(boolean) RENAME TO recorded_statements;
    END IF;
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION pg_stat_statements(showtext boolean) RETURNS SETOF pg_stat_statements LANGUAGE sql AS %L',
        format('SELECT %s FROM public.recorded_statements(showtext), coalesce((%L::jsonb ->> queryid::text)::bigint, 1) AS factor',
               (SELECT string_agg(quote_ident(attname)
                                      || CASE WHEN attname ~ '^(calls|rows|plans)$|^(total|wal)_|_blks_' THEN ' * factor' ELSE '' END,
                                  ', ' ORDER BY attnum)
                FROM pg_attribute WHERE attrelid = 'pg_stat_statements'::regclass AND attnum > 0),
               :factors));
    CREATE OR REPLACE VIEW pg_stat_statements AS SELECT * FROM pg_stat_statements(true);
END
$$
