-- The settings that a new session of a role has, as far as they choose or execute a plan, and the
-- application's own, such as app.tenant. The most specific entry comes last, and wins.
SELECT json_object_agg(name, value ORDER BY precedence) AS settings
FROM (
    -- amaze's session has turned this one off.
    SELECT name, reset_val, 0 FROM pg_settings WHERE name = 'jit'
  UNION ALL
    SELECT given.name, substr(entry, length(given.name) + 2), 1 + 2 * (s.setrole <> 0)::int + (s.setdatabase <> 0)::int
    FROM pg_db_role_setting s
    CROSS JOIN unnest(s.setconfig) AS entry
    CROSS JOIN split_part(entry, '=', 1) AS given (name)
    LEFT JOIN pg_settings known ON lower(known.name) = lower(given.name)
    WHERE s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
      AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      AND CASE WHEN known.name IS NULL THEN given.name ~ '\.' AND given.name !~ '^(amaze|pljava|plpgsql|auto_explain)\.'
               ELSE known.context = 'user' AND (known.category ~ '^(Query Tuning|Resource Usage)' OR known.name = 'TimeZone') END
) AS all_entries (name, value, precedence)
