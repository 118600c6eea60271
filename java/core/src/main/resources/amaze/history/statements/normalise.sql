UPDATE amaze.traffic_statements s SET query = given.query, shape = given.shape, repeats = given.repeats
FROM json_populate_recordset(NULL::amaze.traffic_statements, ?::json) AS given
WHERE s.key = given.key
