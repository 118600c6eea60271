-- This runs under the statement's own search path, so that the names resolve there again.
-- A domain gives way to its base type, whose values no constraint can refuse.
WITH RECURSIVE typed (type, place) AS (
    SELECT type::pg_catalog.oid, place
    FROM pg_catalog.pg_prepared_statements,
         pg_catalog.unnest(parameter_types) WITH ORDINALITY AS parameter (type, place)
    WHERE name OPERATOR(pg_catalog.=) 'amaze_probe'
    UNION ALL
    SELECT t.typbasetype, place
    FROM typed JOIN pg_catalog.pg_type t ON t.oid OPERATOR(pg_catalog.=) typed.type
    WHERE t.typtype OPERATOR(pg_catalog.=) 'd'
)
SELECT coalesce(pg_catalog.json_agg(pg_catalog.json_build_array(
           pg_catalog.format_type(t.oid, -1), t.typcategory) ORDER BY place), '[]')
FROM typed JOIN pg_catalog.pg_type t ON t.oid OPERATOR(pg_catalog.=) typed.type
WHERE t.typtype OPERATOR(pg_catalog.<>) 'd'
