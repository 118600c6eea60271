-- Turns the named kept indexes on, and the others off. PostgreSQL ignores an index that is not live
-- for all purposes. It stays correct because no write is ever committed in this database.
UPDATE pg_index
SET indislive = wanted, indisready = wanted, indisvalid = wanted
FROM pg_class AS root, LATERAL (SELECT root.relname = ANY (:names::name[])) AS choice (wanted)
WHERE root.oid = coalesce(pg_partition_root(indexrelid), indexrelid)
  AND root.relname ~ '^bench_[0-9a-f]{24}$' AND indislive <> wanted
