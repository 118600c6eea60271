-- The relations whose files are smaller than they should be. An index that the snapshot lacks gets an estimate:
-- an entry for each row that it holds, or six bytes where a B-tree can store a key once.
WITH keys AS (
    SELECT indexrelid, indrelid, 12 + 8 * ceil(sum(coalesce(s.stawidth, CASE WHEN a.attlen > 0 THEN a.attlen ELSE 16 END)) / 8.0) AS entry,
           exp(least(60, sum(ln(greatest(1, CASE WHEN s.stadistinct > 0 THEN s.stadistinct
                                                 ELSE coalesce(-s.stadistinct, 1) * (facts ->> 'reltuples')::float8 END))))) AS keys
    FROM pg_index JOIN amaze_snapshot.relations ON oid = indrelid
    JOIN pg_attribute a ON attrelid = indexrelid
    LEFT JOIN pg_statistic s ON NOT stainherit AND (starelid, staattnum) = (
        CASE WHEN indkey[attnum - 1] = 0 THEN indexrelid ELSE indrelid END, coalesce(nullif(indkey[attnum - 1], 0), attnum))
    GROUP BY indexrelid, indrelid
), wanted (oid, blocks, entry, rows) AS (
    SELECT oid, (facts ->> 'pages')::bigint, entry, NULL::float8 FROM amaze_snapshot.relations LEFT JOIN keys ON indexrelid = oid
    UNION ALL
    SELECT reltoastrelid, (facts ->> 'toast_pages')::bigint, NULL, NULL FROM amaze_snapshot.relations JOIN pg_class USING (oid)
    UNION ALL
    SELECT indexrelid, 1 + ceil(least(rows * entry, keys * entry + rows * 6) / (0.9 * current_setting('block_size')::integer)), entry, rows
    FROM keys JOIN amaze_snapshot.relations ON oid = indrelid, LATERAL (SELECT (facts ->> 'reltuples')::float8 AS rows) AS its
    WHERE indexrelid NOT IN (SELECT oid FROM amaze_snapshot.relations) AND rows > 0
)
SELECT c.oid, c.oid::regclass AS name, relkind = 'i' AS is_index, relam = 403 AS is_btree, wanted.blocks, entry, rows, blocks_before,
       pg_get_expr(indpred, indrelid) AS predicate, indrelid::regclass AS indexed
FROM wanted JOIN pg_class c USING (oid) LEFT JOIN pg_index ON indexrelid = c.oid
CROSS JOIN LATERAL (SELECT pg_relation_size(c.oid) / current_setting('block_size')::bigint AS blocks_before) AS size
WHERE wanted.blocks > blocks_before AND relkind IN ('r', 'm', 't', 'i')
  AND NOT EXISTS (SELECT FROM amaze_snapshot.grown WHERE path = pg_relation_filepath(c.oid))
