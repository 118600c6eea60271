-- Ties each relation's facts to its OID and its columns' numbers, which a migration leaves as they are.
INSERT INTO amaze_snapshot.relations
SELECT c.oid, relname, amaze_snapshot.shape(c.oid),
       (SELECT jsonb_object_agg(CASE WHEN relkind = 'i' THEN attnum::text ELSE attname::text END, attnum)
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0),
       facts, facts -> 'counters'
FROM jsonb_array_elements(?::jsonb) AS facts
JOIN pg_class c ON c.oid = to_regclass(format('%I.%I', facts ->> 'schema', facts ->> 'name'))
WHERE relowner = ?::regrole AND relkind IN ('r', 'p', 'm', 'i', 'I') AND relnamespace <> 'amaze_snapshot'::regnamespace
