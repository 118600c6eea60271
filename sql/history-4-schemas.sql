-- What format 4 adds to tell which schemas a statement reads.

-- The scan counters of the tables whose name is in several schemas, as the last night read them.
ALTER TABLE amaze.traffic_reading ADD table_scans json;
