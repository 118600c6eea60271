-- Follows WITH sample (partition, block, v): the blocks whose values span over a fifth of all values.
SELECT to_json(count(*))
FROM (SELECT FROM (SELECT partition, block, percent_rank() OVER (ORDER BY v) AS rank
                   FROM sample WHERE v IS NOT NULL) AS ranked
      GROUP BY partition, block
      HAVING max(rank) - min(rank) > 0.2) AS wide
