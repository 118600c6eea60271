-- The columns in the partition keys of a table and of its partitions, also inside an expression.
SELECT DISTINCT a.attname
FROM pg_partition_tree(?::oid::regclass) AS tree
JOIN pg_depend d ON d.classid = 'pg_class'::regclass AND d.objid = tree.relid AND d.refobjid = tree.relid AND d.deptype = 'i'
JOIN pg_attribute a ON a.attrelid = d.objid AND a.attnum = d.objsubid
WHERE NOT tree.isleaf
