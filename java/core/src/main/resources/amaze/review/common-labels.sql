-- The common values of columns such as a status. A log quotes numbers too, so these must have a letter.
SELECT DISTINCT label
FROM pg_statistic s
JOIN pg_attribute a ON a.attrelid = s.starelid AND a.attnum = s.staattnum
JOIN pg_type t ON t.oid = a.atttypid AND t.typcategory IN ('B', 'E', 'S')
JOIN pg_class c ON c.oid = s.starelid AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace),
     unnest(CASE WHEN s.stakind1 = 1 THEN s.stavalues1::text::text[] END) AS label
WHERE s.stadistinct BETWEEN 1 AND 100 AND label ~ '[[:alpha:]]'
