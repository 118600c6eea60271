-- The schemas that a role may use, and whether planning could run code of a role that lacks its
-- rights. The database's owner does not count: it can set every role's search path anyway.
WITH target AS (
    SELECT r.oid, r.rolsuper, d.datdba FROM pg_roles r, pg_database d
    WHERE r.rolname = ?::name AND d.datname = current_database()
)
SELECT (SELECT json_agg(nspname) FROM pg_namespace n WHERE has_schema_privilege(target.oid, n.oid, 'USAGE')) AS schemas,
       pg_get_userbyid(target.datdba) AS database_owner,
       EXISTS (
           SELECT FROM pg_roles o
           WHERE o.oid IN (SELECT proowner FROM pg_proc
                           WHERE NOT prosecdef AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
                           UNION SELECT typowner FROM pg_type WHERE typtype = 'd')
             AND o.oid <> target.datdba AND NOT o.rolsuper
             AND (target.rolsuper OR NOT pg_has_role(o.oid, target.oid, 'USAGE'))) AS foreign_code
FROM target
