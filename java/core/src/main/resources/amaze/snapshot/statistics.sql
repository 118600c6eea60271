-- Writes the columns' statistics. An index that ALTER COLUMN TYPE has built anew takes over from the old one.
UPDATE amaze_snapshot.relations r SET oid = c.oid FROM pg_class c
WHERE c.relname = r.name AND amaze_snapshot.shape(c.oid) = r.shape AND NOT EXISTS (SELECT FROM pg_class WHERE oid = r.oid);
-- So does a table or a column that a migration has put in another's place, after copying the rows.
INSERT INTO amaze_snapshot.relations
SELECT DISTINCT ON (c.oid) c.oid, r.name, NULL, '{}', facts, counters
FROM amaze_snapshot.relations r JOIN pg_class c ON c.relname = r.name AND c.relkind IN ('r', 'm')
JOIN pg_namespace n ON n.oid = c.relnamespace AND nspname = facts ->> 'schema'
WHERE r.shape IS NULL AND c.oid NOT IN (SELECT oid FROM amaze_snapshot.relations);
UPDATE amaze_snapshot.relations r SET attnums = attnums || coalesce((
    SELECT jsonb_object_agg(attname, attnum) FROM pg_attribute a
    WHERE attrelid = r.oid AND attnum > 0 AND NOT attisdropped AND NOT to_jsonb(attnum) IN (SELECT value FROM jsonb_each(attnums))
      AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = r.oid AND attnum = (attnums ->> a.attname)::smallint AND NOT attisdropped)), '{}')
WHERE shape IS NULL;
DELETE FROM amaze_snapshot.relations r WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = r.oid);
DELETE FROM amaze_snapshot.types;
INSERT INTO amaze_snapshot.types :types;
DELETE FROM pg_statistic WHERE starelid IN (SELECT oid FROM amaze_snapshot.relations);
SELECT count(amaze_snapshot.set_statistics(r.oid, attnum, atttypid, attcollation, its))
FROM amaze_snapshot.relations r CROSS JOIN jsonb_array_elements(facts -> 'columns') AS its
JOIN pg_attribute ON attrelid = r.oid AND attnum = (attnums ->> (its ->> 'name'))::smallint AND NOT attisdropped
