-- Partitions come and go with their indexes, and a rebuild gives an index another oid.
SELECT encode(sha256(convert_to(?::text || coalesce(string_agg(i.indrelid || ' ' || x.relname, ' ' ORDER BY i.indrelid, x.relname), ''),
                                getdatabaseencoding())), 'hex') AS digest
FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
WHERE i.indisvalid AND NOT x.relispartition AND x.relpersistence <> 't'
  AND x.relnamespace <> 'pg_toast'::regnamespace
