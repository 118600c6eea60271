SELECT key, shape, repeats, octet_length(query) AS bytes FROM amaze.traffic_statements
