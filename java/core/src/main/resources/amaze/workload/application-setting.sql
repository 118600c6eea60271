SELECT current_setting(wanted.name, true) IS NOT NULL AS known,
       (SELECT substr(entry, length(wanted.name) + 2)
        FROM pg_db_role_setting s, unnest(s.setconfig) AS entry
        WHERE s.setrole = (SELECT oid FROM pg_roles WHERE rolname = wanted.role)
          AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
          AND starts_with(lower(entry), lower(wanted.name) || '=')
        ORDER BY s.setdatabase DESC
        LIMIT 1) AS configured
FROM (SELECT ?::text AS name, ?::name AS role) AS wanted
