-- From PostgreSQL 16 on, a member can have a role's rights and yet not be allowed to become it.
SELECT has_database_privilege(role, current_database(), 'TEMP')
       AND pg_has_role(role, CASE WHEN current_setting('server_version_num')::integer < 160000
                                  THEN 'MEMBER' ELSE 'SET' END) AS may
FROM (SELECT ?::name AS role) AS wanted
