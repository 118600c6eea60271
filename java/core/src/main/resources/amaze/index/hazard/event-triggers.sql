SELECT count(*) > 0 AND bool_and(t.evtenabled IN ('O', 'A'))
       AND current_setting('event_triggers', true) IS DISTINCT FROM 'off' AS enabled
FROM pg_event_trigger t
JOIN pg_depend d ON d.classid = t.tableoid AND d.objid = t.oid AND d.deptype = 'e'
JOIN pg_extension e ON e.oid = d.refobjid AND e.extname = 'amaze'
