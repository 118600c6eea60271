SELECT m.amname AS method, o.opcdefault AS is_default,
       CASE WHEN o.opcnamespace <> 'pg_catalog'::regnamespace THEN o.opcnamespace::regnamespace || '.' ELSE '' END
           || quote_ident(o.opcname) AS name,
       served.operators
FROM pg_type t
JOIN pg_opclass o
  ON o.opcintype = t.oid
  OR o.opcintype = CASE WHEN t.typtype = 'r' THEN to_regtype('anyrange')
                        WHEN t.typtype = 'm' THEN to_regtype('anymultirange')
                        WHEN t.typelem <> 0 AND t.typlen < 0 THEN to_regtype('anyarray')
                        WHEN t.oid = 'varchar'::regtype THEN to_regtype('text')
                        WHEN t.oid = 'cidr'::regtype THEN to_regtype('inet') END
JOIN pg_am m ON m.oid = o.opcmethod AND m.amname IN ('gin', 'gist')
CROSS JOIN LATERAL (
    SELECT json_agg(DISTINCT p.oprname) AS operators, count(DISTINCT p.oprname) AS count
    FROM pg_amop a JOIN pg_operator p ON p.oid = a.amopopr
    WHERE a.amopfamily = o.opcfamily AND a.amoplefttype = o.opcintype) AS served
WHERE t.oid = to_regtype(?::text) AND served.count > 0
-- An extension's class for one array type, such as intarray's, has operators of its own.
ORDER BY m.amname, o.opcintype = t.oid AND t.typelem <> 0 AND t.typlen < 0, served.count, o.opcname
