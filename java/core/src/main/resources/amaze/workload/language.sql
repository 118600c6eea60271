-- The configuration whose stop words the text is full of. The server's default stands unless
-- another leaves clearly fewer words.
SELECT to_json(cfgname)
FROM pg_ts_config c,
     LATERAL (SELECT sum(length(to_tsvector(c.oid::regconfig, left(v::text, 400)))) AS words
              FROM (SELECT v FROM sample WHERE v IS NOT NULL LIMIT 50) AS few) AS counted
WHERE cfgnamespace = 'pg_catalog'::regnamespace
ORDER BY words * CASE WHEN c.oid = get_current_ts_config() THEN 0.9 ELSE 1 END, cfgname
LIMIT 1
