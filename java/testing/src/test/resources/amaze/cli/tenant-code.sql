-- A function that tells in its error whether it could leave its role, and a view that changes a setting.
GRANT CREATE ON SCHEMA public TO tenant;
GRANT SELECT ON orders TO tenant;
SET ROLE tenant;
CREATE FUNCTION wanted() RETURNS int STABLE LANGUAGE plpgsql AS $$
BEGIN
  IF session_user <> 'tenant' THEN
    BEGIN
      PERFORM set_config('role', 'none', true);
    EXCEPTION WHEN insufficient_privilege THEN
    END;
    IF current_user <> 'tenant' THEN RAISE 'left its role'; END IF;
  END IF;
  RETURN 7;
END $$;
CREATE VIEW harmless AS SELECT * FROM orders WHERE set_config('application_name', 'x', true) = 'x';
RESET ROLE;
