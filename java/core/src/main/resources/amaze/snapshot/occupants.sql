-- What keeps this database from being empty. The parameter is the extensions that give a role no power over the server.
SELECT pg_describe_object(class, oid, 0) AS name
FROM (SELECT tableoid, oid FROM pg_class WHERE relkind NOT IN ('i', 't') AND relpersistence <> 't'
      UNION ALL SELECT tableoid, oid FROM pg_proc WHERE pronamespace::regnamespace::text !~ '^pg_temp'
      UNION ALL SELECT tableoid, oid FROM pg_type WHERE typtype IN ('d', 'e', 'r')
      UNION ALL SELECT tableoid, oid FROM pg_event_trigger
      UNION ALL SELECT tableoid, oid FROM pg_foreign_server
      UNION ALL SELECT 'pg_largeobject'::regclass, oid FROM pg_largeobject_metadata
      UNION ALL SELECT tableoid, oid FROM pg_extension
                WHERE extname <> ALL (?::name[]) AND extname NOT IN (SELECT name FROM pg_available_extension_versions WHERE trusted)
     ) AS object (class, oid)
WHERE oid >= 16384 AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = class AND objid = oid AND deptype IN ('e', 'i'))
ORDER BY 1 LIMIT 4
