-- A time of pg_cron's day on the clocks of a window. One without a zone is in that of the job's
-- session, which is the role's or the server's, whatever the caller's client has chosen.
SELECT zone, to_char(((current_date + ?::time) AT TIME ZONE ?::text) AT TIME ZONE zone, 'HH24:MI') AS time
FROM coalesce(
    ?::text,
    (SELECT substr(entry, length('timezone=') + 1)
     FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
     WHERE s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = ?::name))
       AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
       AND starts_with(lower(entry), 'timezone=')
     ORDER BY s.setrole DESC, s.setdatabase DESC LIMIT 1),
    (SELECT setting FROM pg_file_settings WHERE lower(name) = 'timezone' AND error IS NULL ORDER BY seqno DESC LIMIT 1),
    'GMT') AS zone
