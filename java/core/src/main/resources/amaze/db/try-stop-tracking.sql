-- A role that is no superuser may have been allowed this, by a GRANT or by a managed service.
DO $$
BEGIN
    PERFORM set_config('pg_stat_statements.track', 'none', :local);
EXCEPTION WHEN insufficient_privilege THEN
    NULL;
END $$
