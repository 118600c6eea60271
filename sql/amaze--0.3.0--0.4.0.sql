\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

SET LOCAL search_path = pg_catalog, pg_temp;

-- include: history-in-extension.sql

-- include: event-triggers.sql
