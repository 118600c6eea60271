SELECT coalesce((to_jsonb(d) ->> 'stxdinherit')::boolean, false) AS inherited,
       stxdndistinct::text AS n_distinct, stxddependencies::text AS dependencies,
       (SELECT json_agg(json_build_object('values', "values", 'frequency', frequency, 'base_frequency', base_frequency) ORDER BY index)
        FROM pg_mcv_list_items(stxdmcv)) AS common,
       (SELECT json_agg(s ORDER BY ordinality) FROM unnest(stxdexpr) WITH ORDINALITY AS pg_statistic, LATERAL (:statistics) AS s) AS expressions
FROM pg_statistic_ext_data d WHERE stxoid = ?::oid
