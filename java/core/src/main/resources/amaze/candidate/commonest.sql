-- The share of the sampled rows that hold the most common value. A hash index leaves out NULL.
SELECT to_json(coalesce(max(repeats) FILTER (WHERE v IS NOT NULL) / sum(repeats), 0))
FROM (SELECT v, count(*) AS repeats FROM sample GROUP BY v) AS counted
