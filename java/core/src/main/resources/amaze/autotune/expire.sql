-- What a live index or a blocklist entry rests on stays, and so does every run that a user has asked for.
WITH given AS (
    SELECT ?::text AS role, now() - least(?::bigint, 3e12) * interval '1 ms' AS before
), nights AS (
    DELETE FROM amaze.nights USING given WHERE role_name = given.role AND finished_at < before
), journal AS (
    DELETE FROM amaze.journal USING given WHERE role_name = given.role AND noted_at < before
), builds AS (
    DELETE FROM amaze.builds USING given
    WHERE role_name = given.role AND state = 'gone' AND greatest(ended_at, barred_until) < before
      AND run_id NOT IN (SELECT run_id FROM amaze.drops)
)
DELETE FROM amaze.runs USING given
WHERE role_name = given.role AND command = 'tune' AND finished_at < before
  AND run_id NOT IN (SELECT run_id FROM amaze.builds WHERE state <> 'gone' OR by_migration AND ended_at IS NULL)
  AND run_id NOT IN (SELECT run_id FROM amaze.held_indexes WHERE is_current)
