-- For each type, the one that it is a domain over or else itself, and the one of its elements or bounds.
WITH RECURSIVE chain (type, base) AS (
    SELECT oid, oid FROM pg_type WHERE typtype <> 'd'
    UNION ALL
    SELECT t.oid, base FROM pg_type t JOIN chain ON t.typbasetype = chain.type
)
SELECT type, base, coalesce(
           CASE WHEN t.typcategory = 'A' THEN t.typelem WHEN t.oid IN ('tsvector'::regtype, 'tsquery'::regtype) THEN 'text'::regtype END,
           (SELECT rngsubtype FROM pg_range WHERE base IN (rngtypid, rngmultitypid)), base) AS element
FROM chain JOIN pg_type t ON t.oid = base
