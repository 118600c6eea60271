-- date literal: public.typed (day
SELECT * FROM typed WHERE day = date '2021-03-04';
-- timestamp and interval literals: public.typed (at
SELECT * FROM typed WHERE at >= timestamptz '2020-01-09' AND at < timestamptz '2020-01-09' + interval '3' hour;
-- interval literal: public.typed (lasted
SELECT * FROM typed WHERE lasted < interval '4 minutes';
-- extract: public.typed (extracted
SELECT extract(year FROM day), extract(dow FROM at) + 1 FROM typed WHERE extracted = 7;
-- parameter in a null test: public.typed (optional
SELECT * FROM typed WHERE (7 IS NULL OR optional = 7);
-- parameters with no type: public.typed (summed
SELECT 1 + 2, abs(-3), concat('a', id) FROM typed WHERE summed = 3 + 4;
-- IN list: public.typed (listed
SELECT * FROM typed WHERE listed IN (1, 2, 3, 4);
-- ANY of an array: public.typed (in_array
SELECT * FROM typed WHERE in_array = ANY (ARRAY[1, 2, 3]);
-- ANY of an array literal: public.typed (in_literal
SELECT * FROM typed WHERE in_literal = ANY ('{1,2,3}');
-- LIMIT and OFFSET: public.typed (paged
SELECT * FROM typed ORDER BY paged LIMIT 10 OFFSET 20;
-- FETCH FIRST: public.typed (fetched
SELECT * FROM typed ORDER BY fetched DESC FETCH FIRST 5 ROWS ONLY;
-- CASE: public.typed (chosen
SELECT CASE WHEN id > 5 THEN 1 ELSE 0 END + 1, CASE stage WHEN 'done' THEN 'yes' END FROM typed
WHERE chosen = CASE WHEN 1 = 1 THEN 7 ELSE 8 END;
-- COALESCE: public.typed (coalesced
SELECT * FROM typed WHERE coalesced = coalesce(NULL, 7);
-- VALUES: public.typed (valued
SELECT t.id, v.label FROM (VALUES (100, 40000, $$text$$), (200, 50000, 'more'), (300, 60000, 'most')) v (low, high, label)
JOIN typed t ON t.valued = v.low AND t.id < v.high;
-- unnest: public.typed (unnested
SELECT t.* FROM unnest(ARRAY[1, 2, 3]) wanted JOIN typed t ON t.unnested = wanted;
-- UNION of constants: public.typed (united
SELECT t.* FROM (SELECT 1 AS n, 'a' AS label UNION ALL SELECT 2, 'b' UNION ALL SELECT 3, 'c') u JOIN typed t ON t.united = u.n;
-- enum: public.typed (stage
SELECT * FROM typed WHERE stage = 'failed';
-- domain over text: public.typed (postcode
SELECT * FROM typed WHERE postcode = '00042'::postcode;
-- domain over a number: public.typed (quantity
SELECT * FROM typed WHERE quantity = 42;
-- uuid: public.typed (token
SELECT * FROM typed WHERE token = 'c4ca4238-a0b9-2382-0dcc-509a6f75849b';
-- reserved name: "Sales.EU"."order" ("select"
SELECT * FROM "Sales.EU"."order" WHERE "select" = 7;
-- name with an umlaut: "Sales.EU"."order" ("größe"
SELECT * FROM "Sales.EU".order WHERE Größe = 7;
-- name in Chinese: "Sales.EU"."order" ("数量"
SELECT * FROM "Sales.EU"."order" 订单 WHERE 订单.数量 = 7;
-- dotted name: "Sales.EU"."order" ("unit.price"
SELECT * FROM "Sales.EU"."order" "o.1" WHERE "o.1"."unit.price" = 7;
-- name with quotes and a parameter: "Sales.EU"."order" ("Say ""$1"""
SELECT * FROM "Sales.EU"."order" WHERE "Say ""$1""" = 7;
-- nested views: public.shapes (viewed
SELECT * FROM outer_view WHERE again = 7;
-- materialized view: public.stored_view (stored
SELECT * FROM stored_view WHERE stored = 7;
-- partitions from the root: public.deep (by_root
SELECT * FROM deep WHERE by_root = 7;
-- partitions from a branch: public.deep (by_branch
SELECT * FROM deep_new WHERE by_branch = 7;
-- one partition: public.deep_leaf_1 (by_leaf
SELECT * FROM deep_leaf_1 WHERE by_leaf = 7;
-- inheritance: public.cars (plate; public.vans (plate
SELECT * FROM vehicles WHERE plate = 7;
-- CTE: public.shapes (in_cte
WITH every AS (SELECT * FROM shapes) SELECT * FROM every WHERE in_cte = 7;
-- materialized CTE: public.shapes (in_kept_cte
WITH kept AS MATERIALIZED (SELECT * FROM shapes WHERE in_kept_cte = 7) SELECT * FROM kept a JOIN kept b USING (id);
-- recursive CTE: public.shapes (parent
WITH RECURSIVE tree AS (
    SELECT id, 1 AS depth FROM shapes WHERE parent = 700
    UNION ALL
    SELECT s.id, depth + 1 FROM tree JOIN shapes s ON s.parent = tree.id WHERE depth < 5)
SELECT * FROM tree;
-- LATERAL: public.shapes (owner, owned_at
SELECT f.name, latest.id FROM few f, LATERAL (SELECT id FROM shapes WHERE owner = f.id ORDER BY owned_at DESC LIMIT 1) latest
WHERE f.id < 4;
-- DISTINCT ON: public.shapes (device
SELECT DISTINCT ON (device) device, note FROM shapes WHERE device IN (1, 2) ORDER BY device, seen_at DESC;
-- OR: public.shapes (either; public.shapes (other
SELECT * FROM shapes WHERE either = 7 OR other = 8;
-- row comparison: public.shapes (major
SELECT * FROM shapes WHERE (major, minor) > (900, 3) ORDER BY major, minor LIMIT 10;
-- min: public.shapes ("least"
SELECT min("least") FROM shapes;
-- max of a group: public.shapes (grouped, "greatest"
SELECT max("greatest") FROM shapes WHERE grouped = 7;
-- FOR UPDATE SKIP LOCKED: public.shapes (due
SELECT id FROM shapes WHERE due <= 1500 ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED;
-- UPDATE: public.written (updated
UPDATE written SET hits = hits + 1 WHERE updated = 7;
-- UPDATE FROM VALUES: public.written (joined
UPDATE written w SET hits = v.hits FROM (VALUES (8, 1), (9, 2)) v (wanted, hits) WHERE w.joined = v.wanted;
-- DELETE: public.written (deleted
DELETE FROM written WHERE deleted = 10;
-- DELETE USING: public.written (used
DELETE FROM written w USING few f WHERE w.used = f.id AND f.name = 'name 11';
-- write in a CTE: public.written (moved
WITH gone AS (DELETE FROM written WHERE moved = 12 RETURNING id) INSERT INTO few SELECT id, 'moved' FROM gone;
-- MERGE: public.written (merged
MERGE INTO written w USING (VALUES (13, 1), (14, 2)) v (wanted, hits) ON w.merged = v.wanted
WHEN MATCHED THEN UPDATE SET hits = v.hits
WHEN NOT MATCHED THEN INSERT (merged, hits) VALUES (v.wanted, 0);
