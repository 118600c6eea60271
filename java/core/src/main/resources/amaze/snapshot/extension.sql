-- An extension that this server could install, and whether a role has created anything beside the runner by now.
SELECT trusted, v.schema IS NULL AS takes_schema, relocatable AND requires IS NULL AS moves, installed_version IS NOT NULL AS present,
       EXISTS (SELECT FROM pg_shdepend WHERE refobjid = ?::regrole AND deptype = 'o' AND classid <> 'pg_namespace'::regclass
                                         AND objid <> 'amaze_snapshot.runner'::regclass) AS has_objects
FROM pg_available_extensions e JOIN pg_available_extension_versions v USING (name)
WHERE name = ?::name AND version = default_version
