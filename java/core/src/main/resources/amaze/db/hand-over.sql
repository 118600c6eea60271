-- Gives a wrapper to its role, and takes it from everybody else, those whom default privileges
-- have let in too. Otherwise one role's function could call another role's wrapper.
DO $$
DECLARE
    wrapper oid := (SELECT oid FROM pg_proc WHERE pronamespace = pg_my_temp_schema() AND proname = 'amaze_as_role');
    other text;
BEGIN
    REVOKE ALL ON FUNCTION pg_temp.amaze_as_role FROM PUBLIC;
    FOR other IN
        SELECT grantee::regrole::text FROM pg_proc, aclexplode(proacl) WHERE oid = wrapper AND grantee <> proowner
    LOOP
        EXECUTE 'REVOKE ALL ON FUNCTION pg_temp.amaze_as_role FROM ' || other;
    END LOOP;
    EXECUTE format('ALTER FUNCTION pg_temp.amaze_as_role OWNER TO %I', current_setting('amaze_sandbox.owner'));
END $$
