-- The settings that the cost of a write depends on. A checkpoint starts after checkpoint_timeout, or once
-- max_wal_size / (1 + checkpoint_completion_target) of WAL has been written.
SELECT current_setting('full_page_writes')::boolean AS full_page_writes,
       current_setting('wal_compression') AS wal_compression,
       pg_size_bytes(current_setting('shared_buffers')) / current_setting('block_size')::int AS buffers,
       extract(epoch FROM current_setting('checkpoint_timeout')::interval) AS checkpoint_seconds,
       pg_size_bytes(current_setting('max_wal_size'))
           / (1 + current_setting('checkpoint_completion_target')::float8) AS checkpoint_bytes
