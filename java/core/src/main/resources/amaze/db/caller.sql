-- What the caller has locked against readers or against the writing of the history, and where it
-- is building an index. A relation that is missing from pg_class is one that it has not committed.
-- Such a one alone is no obstacle: it may just be the target of CREATE TABLE AS.
WITH caller AS (
    SELECT pid, datid FROM pg_stat_activity WHERE pid = ?::integer AND datname = current_database()
), held AS (
    SELECT l.mode, c.oid, c.relkind, c.relpersistence, c.relnamespace
    FROM caller
    JOIN pg_locks l ON l.pid = caller.pid AND l.database = caller.datid AND l.locktype = 'relation'
    LEFT JOIN pg_class c ON c.oid = l.relation
)
SELECT EXISTS (SELECT FROM caller) AS present,
       EXISTS (SELECT FROM pg_extension WHERE extname = 'amaze') AS installed,
       (SELECT oid::regclass::text FROM held
        WHERE relpersistence <> 't'
          AND (mode = 'AccessExclusiveLock'
               OR mode = 'ShareLock' AND EXISTS (SELECT FROM held WHERE oid IS NULL)
               OR mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock')
                  AND relnamespace = to_regnamespace('amaze')::oid)
        ORDER BY relkind <> 'r', oid
        LIMIT 1) AS locked
