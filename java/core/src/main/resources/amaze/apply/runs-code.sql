-- Whether reading a constant of this type can run the CHECK of a domain inside it.
SELECT coalesce(pg_catalog.bool_or(inner_type.typnamespace OPERATOR(pg_catalog.<>) 'pg_catalog'::pg_catalog.regnamespace
                                   AND inner_type.typtype OPERATOR(pg_catalog.<>) ALL ('{b,e}')), true)::pg_catalog.text
FROM pg_catalog.pg_type own
JOIN pg_catalog.pg_type inner_type ON inner_type.oid OPERATOR(pg_catalog.=) ANY (ARRAY[own.oid, own.typelem])
WHERE own.oid OPERATOR(pg_catalog.=) pg_catalog.to_regtype(:type)::pg_catalog.oid
