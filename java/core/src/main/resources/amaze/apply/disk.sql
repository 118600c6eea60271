-- The view hides the folder from a role that may not know it. pg_class lies in the database's tablespace.
SELECT setting AS folder, pg_relation_filepath('pg_class') AS file,
       coalesce(inet_client_addr() <<= '127.0.0.0/8' OR inet_client_addr() = '::1', true) AS local
FROM pg_settings WHERE name = 'data_directory'
