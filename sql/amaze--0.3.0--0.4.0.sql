\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

DO $migrate$
BEGIN
    IF (SELECT revision FROM amaze.history_format) = 3 THEN
-- include: history-4-use.sql
-- include: history-4-texts.sql
-- include: history-4-schemas.sql
-- include: history-4.sql
    END IF;
END
$migrate$;
