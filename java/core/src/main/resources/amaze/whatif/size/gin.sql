-- For each number of rows, how many keys have that many, and how long those keys are.
SELECT json_build_object('rows', (SELECT count(*) FROM sample), 'entries', coalesce(json_agg(alike), '[]'))
FROM (SELECT json_build_array(rows, count(*), avg(octet_length(entry))) AS alike
      FROM (SELECT entry, count(*) AS rows FROM sample, LATERAL (%s) AS keys (entry) GROUP BY entry) AS counted
      GROUP BY rows) AS histogram
