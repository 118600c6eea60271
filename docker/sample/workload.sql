-- What the shop's application runs. pg_stat_statements records it, and keeps it across a clean
-- shutdown, such as the one that ends the first start. The file can be run again at any time.
\set QUIET on
\out /dev/null

-- The query that writes the statements is not one of them.
SET pg_stat_statements.track = none;

SELECT format(statement, 1 + call * 7919 % highest)
FROM (VALUES
    (1, 1, 'RESET pg_stat_statements.track'),
    -- A customer logs in.
    (100, 40000, $$SELECT id, name FROM customers WHERE email = 'customer%s@example.com'$$),
    -- Their latest orders.
    (60, 40000, $$SELECT id, status, placed_at FROM orders
                  WHERE customer_id = %s ORDER BY placed_at DESC LIMIT 10$$),
    -- One order's page, which the primary keys already serve.
    (200, 200000, $$SELECT title, quantity, price FROM order_lines
                    JOIN products ON products.id = product_id WHERE order_id = %s$$),
    -- Where a product sells.
    (30, 5000, $$SELECT country, sum(quantity) FROM order_lines
                 JOIN orders ON orders.id = order_id JOIN customers ON customers.id = customer_id
                 WHERE product_id = %s GROUP BY country$$),
    -- The newest orders, for the back office.
    (20, 50, $$SELECT id, customer_id, status FROM orders ORDER BY placed_at DESC LIMIT %s$$),
    -- A write, which every index on the table makes dearer.
    (100, 198000, $$UPDATE orders SET status = 'delivered' WHERE id = %s$$)
) AS application (calls, highest, statement), generate_series(1, calls) AS call
ORDER BY call, calls
\gexec
