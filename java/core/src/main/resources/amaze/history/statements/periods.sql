SELECT round(1000000 * extract(epoch FROM began_at)) AS began, round(1000000 * extract(epoch FROM ended_at)) AS ended,
       era, quiet
FROM amaze.traffic_periods
ORDER BY ended_at
