-- Ends the probation of an index that a statement has missed.
WITH needed AS (
    UPDATE amaze.drops SET state = 'needed', detail = ?::text, ended_at = clock_timestamp()
    WHERE drop_id = ?::bigint AND state = 'hidden'
    RETURNING drop_id
)
DELETE FROM amaze.hidings WHERE build_id IN (TABLE needed)
