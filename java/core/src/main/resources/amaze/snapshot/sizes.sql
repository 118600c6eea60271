-- The update also makes every session open a relation's files again.
UPDATE pg_class c
SET relpages = (facts ->> 'relpages')::integer, reltuples = (facts ->> 'reltuples')::real,
    relallvisible = (facts ->> 'relallvisible')::integer, relispopulated = true
FROM amaze_snapshot.relations r WHERE r.oid = c.oid;
UPDATE pg_index SET indisvalid = (facts ->> 'valid')::boolean
FROM amaze_snapshot.relations WHERE oid = indexrelid AND indisvalid <> (facts ->> 'valid')::boolean
