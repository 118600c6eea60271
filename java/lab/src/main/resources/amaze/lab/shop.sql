-- The first customers, sellers and products have most of the rows, and differ from the others.
CREATE TABLE categories AS
SELECT id, 'category ' || id AS name, 'department ' || id / 20 AS department
FROM generate_series(1, 200) id;

CREATE TABLE sellers AS
SELECT id, md5(id::text) AS name, 'country ' || pg_temp.skewed(25, 3) AS country,
       id < 20 OR random() < 0.02 AS verified, round((1 + 4 * random())::numeric, 1) AS rating
FROM generate_series(1, (2000 * :size)::integer) id;

CREATE TABLE customers AS
SELECT id, md5(id::text) || '@example.com' AS email, 'city ' || city AS city, 'region ' || city / 25 AS region,
       CASE WHEN id < 400 * :size THEN 'business' WHEN random() < 0.1 THEN 'premium' ELSE 'private' END AS segment,
       date '2015-01-01' + (id / :size / 20)::integer AS signup_date, 18 + pg_temp.skewed(60, 1.5) AS age
FROM (SELECT id, pg_temp.skewed(500, 3) AS city FROM generate_series(1, (60000 * :size)::integer) id) drawn;

CREATE TABLE products AS
SELECT id, category AS category_id, pg_temp.skewed(2000 * :size, 3) AS seller_id, md5((-id)::text) AS name,
       'brand ' || pg_temp.mostly(category * 2, 400) AS brand, round((category * (0.5 + random()))::numeric, 2) AS price,
       id < 300 * :size AS featured, repeat(md5(random()::text), 3) AS description
FROM (SELECT id, pg_temp.skewed(200, 2) AS category FROM generate_series(1, (30000 * :size)::integer) id) drawn;

CREATE TABLE orders AS
SELECT id, pg_temp.skewed(60000 * :size, 4) AS customer_id,
       timestamp '2022-01-01' + id / :size * interval '6 min' AS placed_at,
       CASE WHEN id > 245000 * :size THEN 'open' WHEN random() < 0.03 THEN 'canceled' ELSE 'delivered' END AS status,
       'channel ' || channel AS channel, 'method ' || pg_temp.mostly(channel, 6) AS payment_method,
       round((5 + 2000 * random() ^ 5)::numeric, 2) AS total,
       CASE WHEN random() < 0.05 THEN pg_temp.skewed(300, 2) END AS coupon, md5(random()::text) AS note
FROM (SELECT id, pg_temp.skewed(6, 2) AS channel FROM generate_series(1, (250000 * :size)::integer) id) drawn;

CREATE TABLE order_lines AS
SELECT id, 1 + (id - 1) * 5 / 12 AS order_id, pg_temp.skewed(30000 * :size, 4) AS product_id,
       pg_temp.skewed(20, 4) AS quantity, round((200 * random() ^ 2)::numeric, 2) AS unit_price,
       pg_temp.skewed(12, 2) AS warehouse, random() < 0.02 AS returned
FROM generate_series(1, (600000 * :size)::integer) id;

CREATE TABLE reviews AS
SELECT id, pg_temp.skewed(30000 * :size, 5) AS product_id, pg_temp.skewed(60000 * :size, 1.2) AS customer_id,
       6 - pg_temp.skewed(5, 2) AS stars, date '2022-01-01' + pg_temp.skewed(1000, 0.6) AS written_on,
       pg_temp.skewed(500, 8) AS helpful_votes, repeat(md5(random()::text), 5) AS body
FROM generate_series(1, (150000 * :size)::integer) id;
