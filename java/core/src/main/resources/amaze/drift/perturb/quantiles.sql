-- The values of an expression in a sample. NaN and the infinities are no numbers in JSON, and need quotes in SQL too.
SELECT json_build_object(
    'histogram', (percentile_disc(ARRAY[0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1]) WITHIN GROUP (ORDER BY v))::text[],
    'common', (mode() WITHIN GROUP (ORDER BY v))::text,
    'distinct', count(DISTINCT v),
    'numeric', bool_and(json_typeof(to_json(v)) = 'number' AND pg_typeof(v)::text !~ '^json'))
FROM sample
