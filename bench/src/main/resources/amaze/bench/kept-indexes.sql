-- The indexes that the benchmark keeps, each with the size that it had when it was built.
SELECT relname, oid::regclass, obj_description(oid, 'pg_class'), relam = (SELECT oid FROM pg_am WHERE amname = 'btree')
FROM pg_class
WHERE relkind IN ('i', 'I') AND relname ~ '^bench_[0-9a-f]{24}$'
