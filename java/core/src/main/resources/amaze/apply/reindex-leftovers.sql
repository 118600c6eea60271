-- REINDEX CONCURRENTLY names its copies after the index, whose name it shortens if it must.
SELECT DISTINCT format('%I.%I', n.nspname, x.relname) AS quoted
FROM pg_class own
JOIN pg_index o ON o.indexrelid = own.oid
JOIN pg_index i ON i.indrelid = o.indrelid AND NOT i.indisvalid AND i.indkey = o.indkey AND i.indclass = o.indclass
JOIN pg_class x ON x.oid = i.indexrelid
JOIN pg_namespace n ON n.oid = x.relnamespace
CROSS JOIN substring(x.relname FROM '^(.*)_cc(?:new|old)[0-9]*$') AS stem
WHERE own.oid IN (SELECT json_array_elements_text(?::json)::oid)
  AND (stem = own.relname OR octet_length(x.relname) >= 60 AND starts_with(own.relname, stem))
