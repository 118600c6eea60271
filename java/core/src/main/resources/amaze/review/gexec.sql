-- What psql's \gexec does with a query.
DECLARE
    each text;
BEGIN
    FOREACH each IN ARRAY ARRAY(SELECT value FROM (:query) AS generated, pg_catalog.json_each_text(pg_catalog.to_json(generated)) WHERE value IS NOT NULL)
    LOOP
        EXECUTE pg_catalog.regexp_replace(each, '\mconcurrently\M', '', 'i');
    END LOOP;
END
