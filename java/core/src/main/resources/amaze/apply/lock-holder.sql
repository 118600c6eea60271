SELECT min(pid) AS pid FROM pg_locks
WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32) + objid::bigint = ?::bigint
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
