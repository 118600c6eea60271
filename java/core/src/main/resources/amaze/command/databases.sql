-- The databases that may hold an application's tables. One whose drop has failed has the limit -2.
SELECT json_build_object('name', datname, 'oid', oid::text,
                         'open', datallowconn AND has_database_privilege(oid, 'CONNECT')) AS database
FROM pg_database
WHERE NOT datistemplate AND datconnlimit <> -2
ORDER BY datname
