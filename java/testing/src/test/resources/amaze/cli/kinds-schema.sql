-- The tables of kinds.sql. Each kind of statement has columns of its own, which no index serves.
CREATE TYPE stage AS ENUM ('done', 'failed', 'waiting');
CREATE DOMAIN postcode AS text CHECK (VALUE ~ '^[0-9]{5}$');
CREATE DOMAIN quantity AS int CHECK (VALUE >= 0);

CREATE TABLE typed AS
SELECT g AS id, date '2020-01-01' + n AS day, timestamptz '2020-01-01' + n * interval '1 hour' AS at,
       n * interval '1 minute' AS lasted, n AS extracted, n AS optional, n AS summed, n AS listed,
       n AS in_array, n AS in_literal, n AS paged, n AS fetched, n AS chosen, n AS coalesced,
       n AS valued, n AS unnested, n AS united,
       (CASE WHEN n < 5 THEN 'failed' ELSE 'done' END)::stage AS stage,
       lpad(n::text, 5, '0')::postcode AS postcode, n::quantity AS quantity, md5(n::text)::uuid AS token
FROM generate_series(1, 10000) g, LATERAL (SELECT g * 37 % 2003 AS n) spread;

CREATE TABLE shapes AS
SELECT g AS id, n AS in_cte, n AS in_kept_cte, g / 4 AS parent, n % 500 AS owner, n AS owned_at,
       n % 500 AS device, n AS seen_at, n AS either, (n * 7) % 2003 AS other, n AS major, g % 7 AS minor,
       n AS least, n % 50 AS grouped, n AS greatest, n AS due, n AS viewed, repeat('x', 40) AS note
FROM generate_series(1, 10000) g, LATERAL (SELECT g * 37 % 2003 AS n) spread;

CREATE TABLE written AS
SELECT g AS id, n AS updated, n AS joined, n AS deleted, n AS used, n AS merged, n AS moved, 0 AS hits
FROM generate_series(1, 10000) g, LATERAL (SELECT g * 37 % 2003 AS n) spread;

CREATE TABLE few AS SELECT g AS id, 'name ' || g AS name FROM generate_series(1, 50) g;

CREATE SCHEMA "Sales.EU";
CREATE TABLE "Sales.EU"."order" AS
SELECT g AS id, n AS "select", n AS "größe", n AS "数量", n AS "unit.price", n AS "Say ""$1"""
FROM generate_series(1, 10000) g, LATERAL (SELECT g * 37 % 2003 AS n) spread;

CREATE VIEW inner_view AS SELECT id, viewed AS renamed, note FROM shapes;
CREATE VIEW outer_view AS SELECT v.id, v.renamed AS again, f.name FROM inner_view v LEFT JOIN few f ON f.id = v.id;
CREATE MATERIALIZED VIEW stored_view AS SELECT id, viewed AS stored, note FROM shapes;

CREATE TABLE deep (year int, region int, id int, by_root int, by_branch int, by_leaf int) PARTITION BY RANGE (year);
CREATE TABLE deep_old PARTITION OF deep FOR VALUES FROM (0) TO (1);
CREATE TABLE deep_new PARTITION OF deep FOR VALUES FROM (1) TO (2) PARTITION BY LIST (region);
CREATE TABLE deep_new_rest PARTITION OF deep_new DEFAULT PARTITION BY HASH (id);
CREATE TABLE deep_leaf_0 PARTITION OF deep_new_rest FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE deep_leaf_1 PARTITION OF deep_new_rest FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO deep SELECT least(g % 4, 1), g % 3, g, n, n, n
FROM generate_series(1, 20000) g, LATERAL (SELECT g * 37 % 2003 AS n) spread;

CREATE TABLE vehicles (id int, plate int);
CREATE TABLE cars (seats int) INHERITS (vehicles);
CREATE TABLE vans (load int) INHERITS (vehicles);
INSERT INTO cars SELECT g, g * 37 % 2003, 4 FROM generate_series(1, 10000) g;
INSERT INTO vans SELECT g, g * 37 % 2003, 9 FROM generate_series(1, 10000) g;

ANALYZE
