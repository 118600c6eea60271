-- Every foreign key that is enforced, without the copies that partitions have, and but for some schemas.
-- A key is indexed where some whole index starts with its columns, in any order.
SELECT quote_ident(k.conname) AS name, n.nspname AS schema, child.relname AS child,
       quote_ident(n.nspname) AS quoted_schema, quote_ident(child.relname) AS quoted_child,
       child.relkind = 'p' AS partitioned, pg_get_userbyid(child.relowner) AS owner,
       coalesce(pg_partition_root(k.confrelid)::oid, k.confrelid) AS parent,
       k.confrelid::regclass::text AS parent_name,
       k.confdeltype AS on_delete, k.confupdtype AS on_update, k.condeferred AS deferred,
       EXISTS (SELECT FROM pg_index i
               WHERE i.indrelid = k.conrelid AND i.indisvalid AND i.indpred IS NULL
                 AND ((i.indkey::int2[])[0:least(cardinality(k.conkey), i.indnkeyatts) - 1] @> k.conkey
                      OR i.indisunique AND (i.indkey::int2[])[0:i.indnkeyatts - 1] <@ k.conkey)) AS indexed,
       (SELECT json_agg(json_build_object(
                   'name', own.attname, 'quoted', quote_ident(own.attname), 'referenced', referenced.attname,
                   'operator', CASE WHEN o.oprnamespace = 'pg_catalog'::regnamespace THEN o.oprname::text
                                    ELSE format('OPERATOR(%s.%s)', o.oprnamespace::regnamespace, o.oprname) END,
                   'type', CASE WHEN t.typtype <> 'p' AND t.oid <> own.atttypid THEN format_type(t.oid, -1) END)
                   ORDER BY pair.place)
        FROM unnest(k.conkey, k.confkey, k.conpfeqop) WITH ORDINALITY AS pair (own, referenced, operator, place)
        JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = pair.own
        JOIN pg_attribute referenced ON referenced.attrelid = k.confrelid AND referenced.attnum = pair.referenced
        JOIN pg_operator o ON o.oid = pair.operator
        JOIN pg_type t ON t.oid = o.oprleft) AS columns
FROM pg_constraint k
JOIN pg_class child ON child.oid = k.conrelid
JOIN pg_class parent ON parent.oid = k.confrelid
JOIN pg_namespace n ON n.oid = child.relnamespace
WHERE k.contype = 'f' AND k.conparentid = 0 AND child.relpersistence <> 't'
  AND n.nspname NOT IN (SELECT json_array_elements_text(?::json)::name)
  AND (parent.relkind = 'p' OR EXISTS (
      SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgrelid = k.confrelid AND tgenabled IN ('O', 'A')))
ORDER BY n.nspname, child.relname, k.conname
