-- The table's own statistics or, for a partitioned table without any, its largest partition's.
SELECT coalesce((
    SELECT json_build_object(
        'null_frac', s.null_frac, 'n_distinct', s.n_distinct, 'correlation', s.correlation,
        'common', s.most_common_vals::text::text[], 'shares', s.most_common_freqs,
        'histogram', s.histogram_bounds::text::text[],
        'numeric', (SELECT typcategory = 'N' FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
                    WHERE a.attrelid = c.oid AND a.attname = s.attname))
    FROM (SELECT c.oid, c.relname, c.relnamespace, c.relpages
          FROM (SELECT relid::oid FROM pg_partition_tree(:table::oid) UNION SELECT :table::oid) AS member
          JOIN pg_class c ON c.oid = member.relid
          ORDER BY c.oid <> :table::oid, c.relpages DESC, c.oid LIMIT 2) AS c
    CROSS JOIN LATERAL (
        SELECT * FROM pg_stats
        WHERE schemaname = (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace)
          AND tablename = c.relname AND attname = :column
        OFFSET 0) AS s
    ORDER BY c.oid <> :table::oid, s.inherited
    LIMIT 1), 'null')
