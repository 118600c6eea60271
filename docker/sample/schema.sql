-- A small shop with made-up rows, and no index but its primary keys.
\set QUIET on
SET pg_stat_statements.track = none;
SET seed = 0.5;

CREATE TABLE customers (
    id      integer PRIMARY KEY,
    email   text NOT NULL,
    name    text NOT NULL,
    country text NOT NULL
);

CREATE TABLE products (
    id    integer PRIMARY KEY,
    title text NOT NULL,
    price numeric(8, 2) NOT NULL
);

CREATE TABLE orders (
    id          integer PRIMARY KEY,
    customer_id integer NOT NULL,
    status      text NOT NULL,
    placed_at   timestamptz NOT NULL
);

CREATE TABLE order_lines (
    order_id   integer,
    position   integer,
    product_id integer NOT NULL,
    quantity   integer NOT NULL,
    PRIMARY KEY (order_id, position)
);

INSERT INTO customers
SELECT id, 'customer' || id || '@example.com', 'Customer ' || id,
       (ARRAY['BR', 'DE', 'FR', 'IN', 'JP', 'US'])[1 + id % 6]
FROM generate_series(1, 40000) AS id;

INSERT INTO products
SELECT id, 'Product ' || id, 1 + random() * 199
FROM generate_series(1, 5000) AS id;

INSERT INTO orders
SELECT id, 1 + floor(random() * 40000), CASE WHEN id > 198000 THEN 'open' ELSE 'shipped' END,
       timestamptz '2025-01-01 00:00+00' + id * interval '150 seconds'
FROM generate_series(1, 200000) AS id;

INSERT INTO order_lines
SELECT id, position, 1 + floor(random() * 5000), 1 + floor(random() * 4)
FROM orders, generate_series(1, 1 + id % 3) AS position;

ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers;
ALTER TABLE order_lines ADD FOREIGN KEY (order_id) REFERENCES orders,
                        ADD FOREIGN KEY (product_id) REFERENCES products;

VACUUM ANALYZE customers, products, orders, order_lines;

RESET pg_stat_statements.track;
