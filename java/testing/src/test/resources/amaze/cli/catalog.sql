-- One line for each fact that the catalog holds about amaze's objects, without any OID.
WITH member AS (
    SELECT classid, objid FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
    WHERE refclassid = e.tableoid AND deptype = 'e' AND extname = 'amaze'
), relation AS (
    SELECT *, oid::regclass AS name FROM pg_class WHERE relnamespace = 'amaze'::regnamespace
)
SELECT format('extension %s', extversion) FROM pg_extension WHERE extname = 'amaze'
UNION ALL
SELECT format('member %s', pg_describe_object(classid, objid, 0)) FROM member
UNION ALL
SELECT format('dumped %s %L', dumped::regclass, condition)
FROM pg_extension, unnest(extconfig, extcondition) AS config (dumped, condition) WHERE extname = 'amaze'
UNION ALL
SELECT format('schema %s %s %L', nspowner::regrole, nspacl, obj_description(oid, 'pg_namespace'))
FROM pg_namespace WHERE nspname = 'amaze'
UNION ALL
SELECT format('relation %s %s %L', name,
              (relkind, relpersistence, relowner::regrole, relacl, reloptions, relreplident, relrowsecurity, relforcerowsecurity),
              obj_description(oid, 'pg_class'))
FROM relation
UNION ALL
SELECT format('column %s %s %L', name,
              (attnum, attname, format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull, attidentity,
               attgenerated, attstorage, attacl, pg_get_expr(adbin, adrelid)),
              col_description(r.oid, attnum))
FROM relation r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0
LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
UNION ALL
SELECT format('constraint %s %s %s', name, conname, pg_get_constraintdef(k.oid))
FROM relation r JOIN pg_constraint k ON conrelid = r.oid
UNION ALL
SELECT format('index %s', pg_get_indexdef(oid)) FROM relation WHERE relkind = 'i'
UNION ALL
SELECT format('view %s %s', name, pg_get_viewdef(oid)) FROM relation WHERE relkind = 'v'
UNION ALL
SELECT format('sequence %s %s', name, (seqtypid::regtype, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle))
FROM relation JOIN pg_sequence ON seqrelid = oid
UNION ALL
-- The name of a foreign key's trigger holds its OID.
SELECT format('trigger %s %s', tgenabled, regexp_replace(pg_get_triggerdef(t.oid), '(RI_ConstraintTrigger_.)_\d+', '\1'))
FROM relation r JOIN pg_trigger t ON tgrelid = r.oid
UNION ALL
SELECT format('policy %s', policy) FROM pg_policies AS policy WHERE schemaname = 'amaze'
UNION ALL
SELECT format('function %s %s %s %L', pg_get_functiondef(oid), proowner::regrole, proacl, obj_description(oid, 'pg_proc'))
FROM pg_proc WHERE pronamespace = 'amaze'::regnamespace OR (tableoid, oid) IN (TABLE member)
UNION ALL
SELECT format('event trigger %s', (evtname, evtevent, evtfoid::regproc, evtenabled, evttags)) FROM pg_event_trigger
