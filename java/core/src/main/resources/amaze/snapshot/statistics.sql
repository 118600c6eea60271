-- Writes the columns' statistics. An index that ALTER COLUMN TYPE has built anew takes over from the old one.
UPDATE amaze_snapshot.relations r SET oid = c.oid FROM pg_class c
WHERE c.relname = r.name AND amaze_snapshot.shape(c.oid) = r.shape AND NOT EXISTS (SELECT FROM pg_class WHERE oid = r.oid);
DELETE FROM amaze_snapshot.relations r WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = r.oid);
DELETE FROM amaze_snapshot.types;
INSERT INTO amaze_snapshot.types :types;
DELETE FROM pg_statistic WHERE starelid IN (SELECT oid FROM amaze_snapshot.relations);
SELECT count(amaze_snapshot.set_statistics(r.oid, attnum, atttypid, attcollation, its))
FROM amaze_snapshot.relations r CROSS JOIN jsonb_array_elements(facts -> 'columns') AS its
JOIN pg_attribute ON attrelid = r.oid AND attnum = (attnums ->> (its ->> 'name'))::smallint AND NOT attisdropped
