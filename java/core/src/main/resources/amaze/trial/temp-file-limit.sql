-- The temp_file_limit that a new session of a role has. A number without a unit is in kilobytes.
SELECT CASE WHEN value ~ 'B\s*$' THEN pg_size_bytes(regexp_replace(value, '([\d\s])B', '\1bytes')) / 1024
            WHEN value ~ '^[-\d. ]+$' THEN value::numeric::bigint ELSE -1 END AS kilobytes
FROM (
    SELECT reset_val, 0 FROM pg_settings WHERE name = 'temp_file_limit'
  UNION ALL
    SELECT split_part(entry, '=', 2), 1 + 2 * (s.setrole <> 0)::int + (s.setdatabase <> 0)::int
    FROM pg_db_role_setting s
    CROSS JOIN unnest(s.setconfig) AS entry
    WHERE s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
      AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      AND entry LIKE 'temp_file_limit=%'
) AS all_entries (value, precedence)
ORDER BY precedence DESC LIMIT 1
