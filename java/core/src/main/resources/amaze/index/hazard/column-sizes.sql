-- The most bytes that each column's type allows a value, and an element of an array. NULL is no limit.
WITH RECURSIVE typed (name, type, modifier, part) AS (
    SELECT attname, atttypid, atttypmod, 'value'
    FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped
    UNION ALL
    SELECT typed.name, inside.*
    FROM typed JOIN pg_type t ON t.oid = typed.type, LATERAL (
        SELECT t.typbasetype, t.typtypmod, typed.part WHERE t.typtype = 'd'
        UNION ALL
        SELECT t.typelem, typed.modifier, 'element' WHERE t.typelem <> 0 AND t.typlen < 0 AND typed.part = 'value'
        UNION ALL
        SELECT rngsubtype, -1, 'bound' FROM pg_range WHERE rngtypid = t.oid AND typed.part = 'value') AS inside
), sized AS (
    SELECT name, part, CASE
        WHEN t.typlen > 0 THEN t.typlen
        WHEN t.oid IN ('inet'::regtype, 'cidr'::regtype) THEN 18
        WHEN modifier < 0 THEN NULL
        WHEN t.oid IN ('varchar'::regtype, 'bpchar'::regtype)
            THEN (modifier - 4) * pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding()))
        WHEN t.oid = 'numeric'::regtype THEN ((modifier - 4) >> 16) / 2 + 8
        WHEN t.oid IN ('bit'::regtype, 'varbit'::regtype) THEN modifier / 8 + 5
        END AS bytes
    FROM typed JOIN pg_type t ON t.oid = typed.type AND t.typtype <> 'd'
)
SELECT name, max(CASE part WHEN 'value' THEN bytes WHEN 'bound' THEN 2 * bytes + 16 END) AS bytes,
       max(bytes) FILTER (WHERE part = 'element') AS element_bytes,
       pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding())) AS character_bytes
FROM sized GROUP BY name
