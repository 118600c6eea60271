-- name: q01, calls: 60000
SELECT s.id, s.shop_id, s.customer_id, c.name
FROM sessions s LEFT JOIN customers c ON c.id = s.customer_id
WHERE s.token = 'b8ea422af70f5add42023957c585cecd';

-- name: q02, calls: 4000
SELECT id, name, points FROM customers
WHERE shop_id = 212 AND lower(email) = 'buyer212@mail.example' AND deleted_at IS NULL;

-- name: q03, calls: 90000
SELECT p.title, p.price_cents, p.description, sum(s.available) AS available
FROM products p JOIN stock s ON s.product_id = p.id
WHERE p.id = 873 GROUP BY p.id;

-- name: q04, calls: 25000
SELECT id, title, price_cents FROM products
WHERE shop_id = 46 AND category = 'outdoor' AND is_active
ORDER BY price_cents, id LIMIT 24;

-- name: q05, calls: 6000
SELECT id, placed_at, status, total_cents FROM orders
WHERE customer_id = 98002 ORDER BY placed_at DESC LIMIT 10;

-- name: q06, calls: 5000
SELECT o.status, i.line, p.title, i.quantity, i.price_cents, y.state
FROM orders o
JOIN order_items i ON i.order_id = o.id
JOIN products p ON p.id = i.product_id
LEFT JOIN payments y ON y.order_id = o.id
WHERE o.id = 3107 ORDER BY i.line;

-- name: q07, calls: 2500
SELECT o.id, o.placed_at, o.total_cents, c.name
FROM orders o JOIN customers c ON c.id = o.customer_id
WHERE o.shop_id = 57 AND o.status = 'shipped'
ORDER BY o.placed_at LIMIT 50;

-- name: q08, calls: 3000
SELECT status, count(*) FROM orders
WHERE shop_id = 1 AND status IN ('pending', 'paid', 'shipped') GROUP BY status;

-- name: q09, calls: 400
SELECT placed_at::date AS day, count(*) AS orders, sum(total_cents) AS revenue
FROM orders
WHERE shop_id = 120 AND placed_at >= '2024-10-01' AND status <> 'cancelled'
GROUP BY 1 ORDER BY 1;

-- name: q10, calls: 1500
SELECT id, status, updated_at FROM orders WHERE tracking_code = 'TRK0523954979';

-- name: q11, calls: 300
SELECT id, name, email FROM customers
WHERE shop_id = 18 AND name LIKE 'Do%' AND deleted_at IS NULL ORDER BY name LIMIT 20;

-- name: q12, calls: 350
SELECT o.id, o.placed_at, i.quantity
FROM order_items i JOIN orders o ON o.id = i.order_id
WHERE i.product_id = 2 ORDER BY o.placed_at DESC LIMIT 20;

-- name: q13, calls: 120
SELECT e.created_at, e.action, s.email
FROM audit_events e LEFT JOIN staff s ON s.id = e.staff_id
WHERE e.entity = 'order' AND e.entity_id = 2208 ORDER BY e.created_at DESC LIMIT 30;

-- name: q14, calls: 6
SELECT count(*) FROM sessions WHERE last_seen_at >= '2024-12-31 22:00';

-- name: q15, calls: 10
SELECT p.sku, s.warehouse, s.available
FROM stock s JOIN products p ON p.id = s.product_id
WHERE s.available < 4 AND p.is_active ORDER BY s.available, p.sku LIMIT 100;

-- name: q16, calls: 8
SELECT id, title, view_count FROM products WHERE view_count > 3000 ORDER BY view_count DESC LIMIT 20;

-- name: q17, calls: 200
SELECT queue, count(*), min(run_at) FROM jobs WHERE state = 'failed' GROUP BY queue;

-- name: q18, calls: 12
SELECT id, kind FROM jobs WHERE heartbeat_at < '2024-12-31 23:00' AND state = 'running';

-- name: q19, calls: 700
SELECT count(*) FROM orders WHERE shop_id = 9 AND coupon = 'SAVE23' AND status <> 'cancelled';

-- name: q20, calls: 2
SELECT action, count(*) FROM audit_events
WHERE staff_id = 64 AND created_at >= '2024-01-01' GROUP BY action;

-- name: q21, calls: 600000
UPDATE sessions SET last_seen_at = '2025-01-01 00:02:41', hits = hits + 1 WHERE id = 377;

-- name: q22, calls: 400000
UPDATE products SET view_count = view_count + 1 WHERE id = 873;

-- name: q23, calls: 120000
UPDATE stock SET available = available - 2, reserved = reserved + 2, updated_at = '2025-01-01 00:01'
WHERE product_id = 640 AND warehouse = 1;

-- name: q24, calls: 12000
UPDATE jobs SET state = 'running', attempts = attempts + 1, heartbeat_at = '2025-01-01 00:01'
WHERE id = (SELECT id FROM jobs WHERE queue = 'exports' AND state = 'waiting' AND run_at <= '2025-01-01 00:01'
            ORDER BY priority DESC, run_at LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING id, kind, payload;

-- name: q25, calls: 150000
UPDATE jobs SET heartbeat_at = '2025-01-01 00:03:20' WHERE id = 218611;

-- name: q26, calls: 12000
INSERT INTO jobs (shop_id, priority, attempts, run_at, queue, kind, state, payload)
VALUES (77, 3, 0, '2025-01-01 00:01', 'webhooks', 'post_event', 'waiting', '{"ref": 1}');

-- name: q27, calls: 5000
INSERT INTO orders (shop_id, customer_id, total_cents, placed_at, updated_at, status, address)
VALUES (140, 140, 1299, '2025-01-01 00:01', '2025-01-01 00:01', 'pending', '141 Market Street, Town 140')
RETURNING id;

-- name: q28, calls: 12000
INSERT INTO order_items (order_id, line, product_id, quantity, price_cents) VALUES (412, 7, 140, 2, 1299);

-- name: q29, calls: 200000
INSERT INTO audit_events (shop_id, staff_id, entity_id, created_at, entity, action)
VALUES (23, NULL, 3107, '2025-01-01 00:01', 'order', 'updated');

-- name: q30, calls: 4500
UPDATE payments SET state = 'captured' WHERE provider_ref = 'pay_e9ff430cc046efe6' AND state = 'authorized';

-- name: q31, calls: 9000
UPDATE orders SET status = 'paid', updated_at = '2025-01-01 00:01' WHERE id = 449500;

-- name: q32, calls: 24
DELETE FROM sessions WHERE last_seen_at < '2024-12-02 23:00';

-- name: q33, calls: 150
DELETE FROM orders WHERE id = 449871 AND status IN ('pending', 'cancelled');
