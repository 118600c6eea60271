WITH run AS (
    INSERT INTO amaze.runs SELECT * FROM json_populate_record(NULL::amaze.runs, ?::json)
), indexes AS (
    INSERT INTO amaze.run_indexes SELECT * FROM json_populate_recordset(NULL::amaze.run_indexes, ?::json)
), statements AS (
    INSERT INTO amaze.run_statements SELECT * FROM json_populate_recordset(NULL::amaze.run_statements, ?::json)
)
INSERT INTO amaze.run_steps SELECT * FROM json_populate_recordset(NULL::amaze.run_steps, ?::json)
