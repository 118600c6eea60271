-- What format 4 adds to tell whether an index is in use.

-- "scans" and "entries_read" are the index's counters at "counted_at". Scans before "uncounted_at" may
-- be missing from them. "entries_read" is NULL where statements since then may be unrecorded.
ALTER TABLE amaze.builds
    ADD entries_read bigint, ADD counted_at timestamptz, ADD uncounted_at timestamptz, ADD uncounted_because text;

-- The servers that may scan this database's indexes: the primary, and each replica that amaze has found.
-- A DBA may add, change and delete the rows of replicas. "counters" and "starts" are the primary's:
-- what identifies its scan counters, and each start of the server that amaze has seen.
CREATE TABLE amaze.servers (
    name         text PRIMARY KEY,
    kind         text NOT NULL DEFAULT 'standby' CHECK (kind IN ('primary', 'standby', 'slot', 'workload')),
    serves_reads boolean NOT NULL DEFAULT true,
    seen_at      timestamptz,
    counters     text,
    starts       text[]
);
