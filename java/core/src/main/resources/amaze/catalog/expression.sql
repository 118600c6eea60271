-- The names are read under the actor's search path, and then printed under one that shows their schemas.
SELECT pg_catalog.json_build_array(
           pg_catalog.set_config('search_path', 'pg_catalog', true),
           %1$s.hypopg_get_indexdef(indexrelid),
           %3$s)
FROM %1$s.hypopg_create_index(%2$s)
