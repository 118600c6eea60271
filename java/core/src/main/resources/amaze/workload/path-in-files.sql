-- The server's default search path, as seen from a caller's session. The one that the session began
-- with will not do: the caller can choose it, and would so choose it for other roles' statements.
SELECT coalesce((SELECT setting FROM pg_file_settings
                 WHERE lower(name) = 'search_path' AND error IS NULL ORDER BY seqno DESC LIMIT 1),
                boot_val) AS path
FROM pg_settings WHERE name = 'search_path'
