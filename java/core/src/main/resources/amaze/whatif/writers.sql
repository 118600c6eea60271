-- The transactions that wrote a sample of a table's blocks, its first row and its last block. Later
-- rows go to the last block, and an UPDATE or DELETE of all rows removes the first one.
WITH sampled AS (SELECT xmin::text AS writer, count(*) AS written FROM %s GROUP BY 1),
     ends AS (%s),
     writers AS (SELECT writer, coalesce(written, 0) AS written
                 FROM sampled FULL JOIN (SELECT DISTINCT xmin::text AS writer FROM ends) AS others USING (writer))
SELECT json_build_object(
    'transactions', count(*),
    'least_share', min(written) / greatest(sum(written), 1),
    'first_rows', (SELECT count(ctid) FROM ends))
FROM writers
