SELECT its.inherited, n_distinct::text, dependencies::text,
       (SELECT json_agg(json_build_object('values', to_json(most_common_vals) -> (i - 1), 'frequency', most_common_freqs[i],
                                          'base_frequency', most_common_base_freqs[i]) ORDER BY i)
        FROM generate_subscripts(most_common_freqs, 1) AS i) AS common,
       (SELECT json_agg(s ORDER BY array_position(d.exprs, expr))
        FROM pg_stats_ext_exprs e, LATERAL (:statistics) AS s
        WHERE (e.statistics_schemaname, e.statistics_name) = (d.statistics_schemaname, d.statistics_name) AND e.null_frac IS NOT NULL
          AND coalesce((to_jsonb(e) ->> 'inherited')::boolean, false) = its.inherited) AS expressions
FROM pg_statistic_ext x JOIN pg_namespace n ON n.oid = stxnamespace
JOIN pg_stats_ext d ON statistics_schemaname = nspname AND statistics_name = stxname,
LATERAL (SELECT coalesce((to_jsonb(d) ->> 'inherited')::boolean, false) AS inherited) AS its
WHERE x.oid = ?::oid
