-- The query of a view, or nothing for another name.
SELECT coalesce(pg_catalog.pg_get_viewdef(pg_catalog.to_regclass(%s)), '')
