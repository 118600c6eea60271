-- After DROP EXTENSION the job does nothing, and so calls no procedure that has taken amaze's name.
SELECT 'DO ' || CASE WHEN strpos(body, '$$') = 0 THEN '$$ ' || body || ' $$' ELSE quote_literal(body) END AS command
FROM format(
    'BEGIN IF EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extname OPERATOR(pg_catalog.=) ''amaze'''
    || ' AND extnamespace OPERATOR(pg_catalog.=) pg_catalog.to_regnamespace(%1$L))'
    || ' THEN CALL %1$s.amaze_tune(%2$L, %3$L); END IF; END',
    ?::text, ?::text, ?::text) AS body
