-- The names through which planning could run a function of a role that is weaker than the given one.
-- With any_escape, those through which it could run anything that might undo SET ROLE: a function of any
-- other role, or one of PostgreSQL's that changes a setting or runs a query. pg_depend does not list the latter.
WITH RECURSIVE given AS (
    SELECT ?::name AS role, ?::boolean AS any_escape
), weaker AS MATERIALIZED (
    SELECT o.oid, o.rolname FROM given, pg_roles o, pg_roles r
    WHERE r.rolname = given.role AND NOT o.rolsuper
      AND (any_escape OR pg_has_role(r.oid, o.oid, 'USAGE')) AND o.oid <> r.oid
), escape AS MATERIALIZED (
    SELECT p.tableoid, p.oid FROM given, pg_proc p
    WHERE any_escape AND p.proname ~ '^(set_config|ts_stat|ts_rewrite|\w+_to_xml\w*|crosstab\d*|connectby)$'
), reach (classid, objid, owner) AS (
    SELECT p.tableoid, p.oid, w.rolname
    FROM pg_proc p JOIN weaker w ON w.oid = p.proowner JOIN pg_language l ON l.oid = p.prolang
    WHERE NOT p.prosecdef AND l.lanname NOT IN ('c', 'internal')
      AND p.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
  UNION
    SELECT tableoid, oid, ''::name FROM escape
  UNION
    SELECT stored.tableoid, stored.oid, ''::name
    FROM given, (SELECT tableoid, oid, ev_action::text FROM pg_rewrite
                 UNION ALL SELECT tableoid, oid, concat(polqual, polwithcheck) FROM pg_policy
                 UNION ALL SELECT tableoid, oid, conbin::text FROM pg_constraint WHERE contypid <> 0) AS stored (tableoid, oid, tree)
    WHERE any_escape AND stored.oid >= 16384
      AND stored.tree ~ (SELECT ':(op)?funcid (' || string_agg(oid::text, '|') || ') ' FROM escape)
  UNION
    SELECT next.classid, next.objid, reach.owner
    FROM reach, LATERAL (
        -- What uses it. A table's indexes and foreign keys are not planned with it.
        SELECT d.classid, d.objid FROM pg_depend d
        WHERE d.refclassid = reach.classid AND d.refobjid = reach.objid AND d.deptype = 'n'
          AND (reach.classid <> 'pg_class'::regclass
               OR d.classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass, 'pg_proc'::regclass))
          AND d.classid <> 'pg_trigger'::regclass
      UNION ALL
        -- The table, view or domain that it is a part of.
        SELECT d.refclassid, d.refobjid FROM pg_depend d
        WHERE d.classid = reach.classid AND d.objid = reach.objid AND d.deptype IN ('a', 'i')
          AND d.refclassid IN ('pg_class'::regclass, 'pg_type'::regclass)
      UNION ALL
        SELECT reach.classid, i.inhparent FROM pg_inherits i
        WHERE reach.classid = 'pg_class'::regclass AND i.inhrelid = reach.objid
      UNION ALL
        SELECT 'pg_type'::regclass, type FROM given, pg_cast c, unnest(ARRAY[c.castsource, c.casttarget]) AS type
        WHERE any_escape AND reach.classid = c.tableoid AND c.oid = reach.objid
    ) AS next
)
SELECT DISTINCT named.name, reach.owner
FROM reach, LATERAL (
    -- A function of a row can also be called as row.name.
    SELECT p.proname || CASE WHEN t.typtype IN ('c', 'p') THEN '' ELSE '(' END
    FROM pg_proc p LEFT JOIN pg_type t ON t.oid = p.proargtypes[0]
    WHERE reach.classid = p.tableoid AND p.oid = reach.objid
  UNION ALL
    SELECT c.relname FROM pg_class c WHERE reach.classid = c.tableoid AND c.oid = reach.objid
  UNION ALL
    SELECT t.typname FROM pg_type t WHERE reach.classid = t.tableoid AND t.oid = reach.objid
  UNION ALL
    SELECT o.oprname FROM pg_operator o WHERE reach.classid = o.tableoid AND o.oid = reach.objid
      AND ((SELECT any_escape FROM given)
           OR NOT EXISTS (SELECT FROM pg_operator b WHERE b.oprname = o.oprname AND b.oprnamespace = 'pg_catalog'::regnamespace))
) AS named (name)
