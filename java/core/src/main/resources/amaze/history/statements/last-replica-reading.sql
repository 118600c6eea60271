SELECT round(1000000 * extract(epoch FROM read_at)) AS read_at, source, counters,
       EXISTS (SELECT FROM amaze.journal WHERE is_step AND noted_at > r.read_at) AS changed
FROM amaze.replica_readings r
WHERE counters IS NOT NULL
