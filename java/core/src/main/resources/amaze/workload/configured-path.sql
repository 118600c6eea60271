-- The search path that a new session of this role would get. The server's own default shows only
-- where no setting hides it from this session.
SELECT coalesce(
    (SELECT substr(entry, length('search_path=') + 1)
     FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
     WHERE s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
       AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
       AND starts_with(entry, 'search_path=')
     ORDER BY s.setrole DESC, s.setdatabase DESC
     LIMIT 1),
    (SELECT CASE WHEN EXISTS (SELECT FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
                              WHERE s.setrole = (SELECT oid FROM pg_roles WHERE rolname = session_user)
                                AND starts_with(entry, 'search_path='))
                 THEN boot_val ELSE reset_val END
     FROM pg_settings WHERE name = 'search_path')) AS path
