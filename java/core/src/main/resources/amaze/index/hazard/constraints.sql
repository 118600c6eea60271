-- What every new row of a table must satisfy already. A constraint that is NOT VALID binds new rows too.
WITH RECURSIVE target AS (
    SELECT ?::oid AS oid
), domains (name, type) AS (
    SELECT attname, atttypid FROM pg_attribute, target WHERE attrelid = target.oid AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT domains.name, typbasetype FROM domains JOIN pg_type t ON t.oid = domains.type AND t.typtype = 'd'
), enforced AS (
    SELECT k.* FROM pg_constraint k
    WHERE (k.conrelid = (TABLE target) OR k.contypid IN (SELECT type FROM domains))
      AND to_jsonb(k) ->> 'conenforced' IS DISTINCT FROM 'false'
)
SELECT 'check' AS kind, conname AS name, domains.name AS column_name, pg_get_constraintdef(k.oid) AS definition
FROM enforced k LEFT JOIN domains ON domains.type = k.contypid
WHERE contype = 'c'
UNION ALL
SELECT 'foreign key', conname, attname, NULL
FROM enforced JOIN pg_attribute ON attrelid = conrelid AND conkey = ARRAY[attnum]
WHERE contype = 'f' AND conparentid = 0
UNION ALL
-- amaze may drop an index of its own, so none of those counts.
SELECT 'index', x.relname, NULL, pg_get_indexdef(x.oid)
FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
WHERE i.indrelid = (TABLE target) AND i.indisvalid AND i.indpred IS NULL
  AND NOT starts_with(x.relname, 'amaze_building_')
  AND coalesce(obj_description(x.oid, 'pg_class'), '') NOT LIKE 'Built by amaze for run %'
UNION ALL
SELECT 'materialized view', relname, NULL, NULL FROM pg_class WHERE oid = (TABLE target) AND relkind = 'm'
ORDER BY 1, 2
