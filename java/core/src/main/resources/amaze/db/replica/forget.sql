-- The DBA says that it is gone, so its names in amaze.servers go too. One that is still connected is found again.
WITH registered AS (
    DELETE FROM amaze.replicas WHERE name = ?::text RETURNING name
), reading AS (
    DELETE FROM amaze.replica_readings WHERE name IN (TABLE registered) RETURNING known_as
)
DELETE FROM amaze.servers WHERE serves_reads AND name IN (SELECT unnest(known_as) FROM reading)
