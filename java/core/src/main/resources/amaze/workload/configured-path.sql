-- The search path that ALTER ROLE or ALTER DATABASE has given this role, if any.
SELECT substr(entry, length('search_path=') + 1) AS path
FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
WHERE s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
  AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
  AND starts_with(entry, 'search_path=')
ORDER BY s.setrole DESC, s.setdatabase DESC
LIMIT 1
