SELECT round(1000000 * extract(epoch FROM read_at)) AS read_at, source, era, counters,
       EXISTS (SELECT FROM amaze.journal WHERE is_step AND noted_at > r.read_at) AS changed
FROM amaze.traffic_reading r
