-- The search path is not safe yet, so every name is qualified.
SELECT pg_catalog.set_config(name, ?::pg_catalog.text, ?::boolean)
FROM pg_catalog.pg_settings, pg_catalog.pg_roles
WHERE name OPERATOR(pg_catalog.=) ?::pg_catalog.text
  AND rolname OPERATOR(pg_catalog.=) current_user AND rolsuper
