-- The chunks of a hypertable, in the form of members.sql. One that is a foreign table takes no index.
SELECT c.oid, h.inhparent AS parent, 'chunk' AS kind, c.relpages AS pages, quote_ident(n.nspname) AS schema,
       quote_ident(c.relname) AS name, format('%I.%I', n.nspname, c.relname) AS quoted
FROM pg_inherits h
JOIN pg_class c ON c.oid = h.inhrelid AND c.relkind = 'r'
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE h.inhparent = ?::oid
ORDER BY c.oid
