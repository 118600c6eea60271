-- The indexes that are on their way out, and those that had to be shown again in the last 90 days.
SELECT table_name, index_name, state = 'needed' AS needed
FROM amaze.drops
WHERE state IN ('hidden', 'dropping') OR state = 'needed' AND ended_at > now() - interval '90 days'
