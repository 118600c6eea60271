\echo Use "ALTER EXTENSION amaze UPDATE" to load this file. \quit

COMMENT ON PROCEDURE amaze_tune IS 'one tuning run: verify, revert, recommend and apply';
COMMENT ON FUNCTION amaze_report IS 'a run and the tuning history, as one HTML page';

-- include: diagnose.sql

-- include: redesign.sql

-- include: samples.sql

-- include: replicas.sql

-- include: check.sql

SET LOCAL search_path = pg_catalog, pg_temp;

-- include: history-in-extension.sql

-- include: hiding.sql

-- include: kept-plans.sql

-- include: event-triggers.sql
