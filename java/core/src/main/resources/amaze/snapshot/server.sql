SELECT json_build_object('version', current_setting('server_version_num')::integer / 10000,
                         'block_size', current_setting('block_size')::integer,
                         'collation', CASE WHEN to_jsonb(d) ->> 'datlocprovider' = 'b' THEN 'C'
                                           ELSE coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate) END) AS server
FROM pg_database d WHERE datname = current_database()
