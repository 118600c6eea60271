-- The settings that shape a plan and that any role may change.
SELECT json_object_agg(name, current_setting(name)) AS settings
FROM pg_settings
WHERE context = 'user' AND name !~ '^jit|[.]'
  AND (name ~ '^(enable_|geqo|cpu_|parallel_|min_parallel_)|_page_cost$|_collapse_limit$'
       OR name IN ('constraint_exclusion', 'cursor_tuple_fraction', 'default_statistics_target', 'default_text_search_config',
                   'effective_cache_size', 'hash_mem_multiplier', 'max_parallel_workers_per_gather', 'plan_cache_mode',
                   'recursive_worktable_factor', 'TimeZone', 'work_mem'))
