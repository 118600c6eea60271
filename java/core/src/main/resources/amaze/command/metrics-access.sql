-- The history's views run with this session's rights. Unless their owner has those already, they may be
-- no more than a monitoring role's: no special attribute, no membership but in pg_monitor's roles, nothing owned.
SELECT bool_or(c.relname = 'history_format') AS present, bool_or(c.relname = 'held') AS is_current,
       bool_and(pg_has_role(n.nspowner, me.oid, 'USAGE') AND pg_has_role(c.relowner, me.oid, 'USAGE'))
       OR bool_and(NOT (me.rolsuper OR me.rolcreaterole OR me.rolcreatedb OR me.rolreplication OR me.rolbypassrls))
          AND NOT EXISTS (SELECT FROM pg_roles other
                          WHERE pg_has_role(other.oid, 'MEMBER') AND other.rolname <> current_user
                            AND NOT pg_has_role('pg_monitor', other.oid, 'MEMBER'))
          AND NOT EXISTS (SELECT FROM pg_class WHERE pg_has_role(relowner, 'MEMBER') AND relpersistence <> 't') AS trusted
FROM pg_namespace n
JOIN pg_class c ON c.relnamespace = n.oid
JOIN pg_roles me ON me.rolname = current_user
WHERE n.nspname = 'amaze'
