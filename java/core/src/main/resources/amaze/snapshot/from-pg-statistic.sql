-- One row of pg_statistic. Unlike pg_stats, it shows the statistics of ranges and of tables under row security.
SELECT stainherit AS inherited, stanullfrac AS null_frac, stawidth AS avg_width, stadistinct AS n_distinct,
       (SELECT coalesce(json_agg(json_build_object('kind', kind, 'numbers', numbers, 'values', list::text[])), '[]')
        FROM (VALUES (stakind1, stanumbers1, stavalues1::text), (stakind2, stanumbers2, stavalues2::text),
                     (stakind3, stanumbers3, stavalues3::text), (stakind4, stanumbers4, stavalues4::text),
                     (stakind5, stanumbers5, stavalues5::text)) AS slot (kind, numbers, list)
        WHERE kind BETWEEN 1 AND 7) AS slots
