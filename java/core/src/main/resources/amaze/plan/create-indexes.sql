-- Replaces all hypothetical indexes, and gives the names of the new ones in their order.
SELECT (SELECT indexname FROM :hypopg.hypopg_create_index(ddl)) AS name
FROM (SELECT :hypopg.hypopg_reset(), set_config('hypopg.use_real_oids', ?::text, true) OFFSET 0) AS reset
LEFT JOIN json_array_elements_text(?::json) WITH ORDINALITY AS wanted (ddl, place) ON true
ORDER BY place
