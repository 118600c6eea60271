INSERT INTO amaze.replica_readings AS known (name, seen_at, known_as, scan_counters, statement_counters)
VALUES (?::text, now(), ARRAY(SELECT json_array_elements_text(?::json)), ?::text, ?::text)
ON CONFLICT (name) DO UPDATE
SET seen_at = excluded.seen_at, scan_counters = excluded.scan_counters, statement_counters = excluded.statement_counters,
    known_as = ARRAY(SELECT DISTINCT unnest(known.known_as || excluded.known_as))
