-- The statements that build and attach the index of each partition that has none yet. The arguments are the table,
-- the index, its name, the start of its partitions' names, CREATE INDEX, its definition, and the lock timeout.
WITH member AS (
    SELECT tree.*, relkind, relnamespace::regnamespace AS schema,
           CASE level WHEN 0 THEN %3$s ELSE %4$s || left(md5(relname), 8) END AS name
    FROM pg_partition_tree(%1$s) AS tree JOIN pg_class ON oid = relid)
SELECT step FROM member m JOIN member parent ON parent.relid = m.parentrelid, unnest(ARRAY[
    (SELECT 'DROP INDEX CONCURRENTLY ' || indexrelid::regclass FROM pg_index
     WHERE m.isleaf AND NOT indisvalid AND indexrelid = to_regclass(format('%%s.%%I', m.schema, m.name))),
    format(CASE WHEN m.isleaf THEN '%5$s CONCURRENTLY IF NOT EXISTS %%I ON %%s %%s'
                ELSE '%5$s IF NOT EXISTS %%I ON ONLY %%s %%s' END, m.name, m.relid, %6$s),
    %7$s,
    format('ALTER INDEX %%s.%%I ATTACH PARTITION %%s.%%I', parent.schema, parent.name, m.schema, m.name),
    'RESET lock_timeout']) WITH ORDINALITY AS steps (step, place)
WHERE step IS NOT NULL AND m.relkind <> 'f' AND m.relid NOT IN (
    SELECT indrelid FROM pg_partition_tree(%2$s) JOIN pg_index ON indexrelid = relid)
ORDER BY m.level, m.relid, place
