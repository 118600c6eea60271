-- The statistics of some relations' columns, as pg_statistic's slots. An index's columns go by their numbers.
WITH types AS MATERIALIZED (:types)
SELECT c.oid, attcollation::regcollation AS collation, types.base AS type,
       CASE WHEN c.relkind = 'i' THEN pg_get_indexdef(c.oid, attnum, false) END AS expression,
       (SELECT indrelid FROM pg_index WHERE indexrelid = c.oid) AS indexed,
       json_build_object('name', CASE WHEN c.relkind = 'i' THEN attnum::text ELSE attname::text END, 'inherited', inherited,
                         'null_frac', null_frac, 'avg_width', avg_width, 'n_distinct', n_distinct, 'slots', slots) AS facts
FROM pg_class c
JOIN pg_namespace n ON n.oid = relnamespace
JOIN pg_attribute a ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
JOIN types ON types.type = atttypid
CROSS JOIN LATERAL (:statistics) AS s
WHERE c.oid = ANY (?::oid[])
ORDER BY c.oid, attnum, inherited
