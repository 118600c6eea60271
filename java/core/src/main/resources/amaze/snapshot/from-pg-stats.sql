-- One row of pg_stats, in the form of pg_statistic.
SELECT inherited, null_frac, avg_width, n_distinct,
       (SELECT coalesce(json_agg(json_build_object('kind', kind, 'numbers', numbers, 'values', list::text[])), '[]')
        FROM (VALUES (1, most_common_freqs, most_common_vals::text), (2, NULL, histogram_bounds::text),
                     (3, nullif(ARRAY[correlation], '{NULL}'), NULL), (4, most_common_elem_freqs, most_common_elems::text),
                     (5, elem_count_histogram, NULL)) AS slot (kind, numbers, list)
        WHERE numbers IS NOT NULL OR list IS NOT NULL) AS slots
