SELECT json_build_object('sampled', (SELECT count(*) FROM sample), 'rows', coalesce(sum(n), 0),
                         'values', count(*), 'once', count(*) FILTER (WHERE n = 1))
FROM (SELECT count(*) AS n FROM sample WHERE v IS NOT NULL GROUP BY v) AS repeats
