UPDATE amaze.workload_statements s SET query = given.query, example = NULL
FROM json_populate_recordset(NULL::amaze.workload_statements, ?::json) AS given
WHERE (s.owner_name, s.name, s.digest) = (given.owner_name, given.name, given.digest)
