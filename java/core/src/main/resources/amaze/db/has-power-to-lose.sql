-- Whether this session can reach the server's files and programs, and some role that cannot could write code.
WITH powerful AS (
    SELECT oid FROM pg_roles
    WHERE rolsuper OR rolname IN ('pg_execute_server_program', 'pg_read_server_files', 'pg_write_server_files')
)
SELECT EXISTS (SELECT FROM powerful WHERE pg_has_role(session_user, oid, 'MEMBER'))
       AND EXISTS (SELECT FROM pg_roles WHERE oid >= 16384 AND NOT rolsuper AND rolname <> session_user) AS has
