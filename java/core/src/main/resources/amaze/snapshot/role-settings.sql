-- What ALTER DATABASE and ALTER ROLE set for one role here. A later row overrides an earlier one.
SELECT split_part(setting, '=', 1) AS name, substr(setting, strpos(setting, '=') + 1) AS value
FROM pg_db_role_setting, unnest(setconfig) AS setting
WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
  AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
ORDER BY setrole <> 0, setdatabase <> 0
