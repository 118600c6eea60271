WITH earlier AS (
    UPDATE amaze.held_indexes h SET is_current = false
    FROM amaze.runs r
    WHERE ?::boolean AND h.is_current AND r.run_id = h.run_id AND r.role_name = ?
)
INSERT INTO amaze.held_indexes SELECT * FROM json_populate_recordset(NULL::amaze.held_indexes, ?::json)
