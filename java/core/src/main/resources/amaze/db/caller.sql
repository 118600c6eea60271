-- What the caller has locked against readers, or against the sidecar's writing of the history.
-- A relation that is missing from pg_class is one that the caller has not committed.
WITH caller AS (
    SELECT pid, datid FROM pg_stat_activity WHERE pid = ?::integer AND datname = current_database()
)
SELECT EXISTS (SELECT FROM caller) AS present,
       (SELECT coalesce(c.oid::regclass::text, 'something that it has created')
        FROM caller
        JOIN pg_locks l ON l.pid = caller.pid AND l.database = caller.datid AND l.locktype = 'relation'
        LEFT JOIN pg_class c ON c.oid = l.relation
        WHERE c.relpersistence IS DISTINCT FROM 't'
          AND (l.mode = 'AccessExclusiveLock'
               OR c.relnamespace = to_regnamespace('amaze')::oid
                  AND l.mode IN ('ShareLock', 'ShareRowExclusiveLock', 'ExclusiveLock'))
        ORDER BY c.relkind IS DISTINCT FROM 'r', c.oid
        LIMIT 1) AS locked
