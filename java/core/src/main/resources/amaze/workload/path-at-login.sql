-- The server's default search path, which shows only where no setting hides it from this session.
SELECT CASE WHEN EXISTS (SELECT FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
                         WHERE s.setrole = (SELECT oid FROM pg_roles WHERE rolname = session_user)
                           AND starts_with(entry, 'search_path='))
            THEN boot_val ELSE reset_val END AS path
FROM pg_settings WHERE name = 'search_path'
