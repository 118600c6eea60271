-- The chunks of some hypertables, and for an index of a hypertable the equal indexes of its chunks, which is how
-- TimescaleDB finds them too. A chunk may number its columns differently. Nothing is locked.
WITH wanted AS MATERIALIZED (
    SELECT c.oid AS root, t.oid AS hypertable
    FROM pg_class c
    LEFT JOIN pg_index i ON i.indexrelid = c.oid
    JOIN pg_class t ON t.oid = coalesce(i.indrelid, c.oid)
    JOIN pg_namespace n ON n.oid = t.relnamespace
    JOIN _timescaledb_catalog.hypertable h ON (h.schema_name, h.table_name) = (n.nspname, t.relname)
    WHERE c.oid = ANY (?::oid[])
), tables AS MATERIALIZED (
    SELECT DISTINCT hypertable, hypertable AS oid FROM wanted
    UNION
    SELECT hypertable, c.oid
    FROM wanted JOIN pg_inherits ON inhparent = hypertable JOIN pg_class c ON c.oid = inhrelid AND c.relkind = 'r'
), relations AS MATERIALIZED (
    SELECT hypertable, oid AS table_oid, oid, '' AS definition FROM tables
    UNION ALL
    SELECT hypertable, i.indrelid, i.indexrelid, ROW(
               i.indisunique, i.indoption, i.indcollation,
               ARRAY(SELECT opcfamily FROM unnest(i.indclass) WITH ORDINALITY AS class (oid, place)
                     JOIN pg_opclass USING (oid) ORDER BY place),
               ARRAY(SELECT attname FROM unnest(i.indkey) WITH ORDINALITY AS key (attnum, place)
                     LEFT JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, key.attnum) ORDER BY place),
               regexp_replace(concat(i.indexprs, ' ', i.indpred), ':(\w*location|varattno\w*|list_start|list_end) -?\d+', '', 'g'),
               ARRAY(SELECT attname
                     FROM regexp_matches(concat(i.indexprs, ' ', i.indpred), ':varattno (\d+)', 'g')
                          WITH ORDINALITY AS used (attnum, place)
                     JOIN pg_attribute a ON (a.attrelid, a.attnum) = (i.indrelid, used.attnum[1]::int2) ORDER BY place))::text
    FROM tables JOIN pg_index i ON i.indrelid = tables.oid
    WHERE hypertable IN (SELECT hypertable FROM wanted WHERE root <> hypertable)
)
SELECT wanted.root, c.oid AS member, c.oid <> wanted.root AS leaf, part.table_oid AS slot,
       n.nspname AS schema, c.relname AS name
FROM wanted
JOIN relations own ON own.oid = wanted.root
JOIN relations part ON part.hypertable = wanted.hypertable AND part.definition = own.definition
                   AND (part.table_oid <> wanted.hypertable OR part.oid = wanted.root)
JOIN pg_class c ON c.oid = part.oid
JOIN pg_namespace n ON n.oid = c.relnamespace
ORDER BY c.oid
