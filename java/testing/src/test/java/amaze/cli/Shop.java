package amaze.cli;

import amaze.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A production database to review changes against. ANALYZE reads all of each table. */
final class Shop {
  static final String SCHEMA =
      """
      CREATE TABLE customers (id int PRIMARY KEY, email varchar(100) NOT NULL, name text, city varchar(40), bio text,
                              code varchar(20), phone varchar(20), vat int, level varchar(10));
      INSERT INTO customers
      SELECT g, 'user' || g || '@example.org', 'name ' || g, 'city ' || g % 2000, repeat('b', 150) || g, 'c' || g, 'p' || g, g,
             CASE WHEN g % 2000 = 0 THEN 'gold' ELSE 'plain' END
      FROM generate_series(1, 20000) g;
      CREATE INDEX customers_email ON customers (email);
      CREATE INDEX customers_code ON customers (code);
      CREATE INDEX customers_phone ON customers (phone);
      CREATE INDEX customers_vat ON customers (vat);
      CREATE INDEX customers_level ON customers (level);
      CREATE TABLE orders (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customers, shop_id int NOT NULL,
                           placed date NOT NULL, status varchar(10) NOT NULL, total int, coupon int, old int, data jsonb, seller int);
      INSERT INTO orders
      SELECT g, 1 + g % 19997, g % 2111, date '2020-01-01' + g % 1499, CASE WHEN g % 1000 = 0 THEN 'held' ELSE 'shipped' END,
             g % 7001, g % 9001, 0, jsonb_build_object('n', g), g % 19997
      FROM generate_series(1, 29000) g;
      CREATE INDEX orders_customer ON orders (customer_id);
      CREATE INDEX orders_shop ON orders (shop_id, placed);
      CREATE INDEX orders_held ON orders (placed) WHERE status = 'held';
      CREATE TABLE events (id int, at int, kind int, order_id int) PARTITION BY RANGE (at);
      CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (8000);
      CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (8000) TO (99999);
      INSERT INTO events SELECT g, g, g % 3001, g FROM generate_series(1, 16000) g;
      CREATE INDEX events_order ON events (order_id);
      CREATE TYPE outcome AS ENUM ('served', 'failed');
      CREATE TABLE visits AS
      SELECT g AS id, g AS page, current_date - g % 400 AS day, CASE WHEN g % 90 = 0 THEN 'bot' ELSE 'man' END::varchar(9) AS agent,
             CASE WHEN g % 500 = 0 THEN 'failed' ELSE 'served' END::outcome AS outcome FROM generate_series(1, 20000) g;
      CREATE INDEX visits_page ON visits (page);
      CREATE TABLE tags (id serial PRIMARY KEY, label varchar(20));
      INSERT INTO tags (label) SELECT 't' || g FROM generate_series(1, 50) g;
      ANALYZE
      """;

  /** As pg_stat_statements has them, each with one row a call. */
  private static final List<String> STATEMENTS =
      List.of(
          "SELECT id, name FROM customers WHERE email = $1",
          "SELECT id, name FROM customers WHERE code = $1",
          "SELECT id, name FROM customers WHERE phone = $1",
          "SELECT id, name FROM customers WHERE level = $1",
          "SELECT id, old, total FROM orders WHERE shop_id = $1 ORDER BY placed DESC LIMIT $2",
          "SELECT id FROM orders WHERE status = $1 ORDER BY placed LIMIT $2",
          "SELECT c.name FROM orders o JOIN customers c ON c.vat = o.seller WHERE o.id = $1",
          "SELECT id FROM orders WHERE total = $1",
          "SELECT * FROM events WHERE order_id = $1",
          "SELECT * FROM visits WHERE page = $1",
          "SELECT subconninfo FROM pg_subscription",
          "DELETE FROM customers WHERE id = $1",
          "SELECT label FROM tags WHERE label = $1");

  private static Path snapshot;

  private Shop() {}

  /** A default one, with no values. */
  static synchronized Path snapshot() {
    if (snapshot == null) {
      try (Client production = Client.ofEmptyDatabase(Cluster.shared())) {
        production.run(SCHEMA, "VACUUM");
        Path file = Files.createTempFile("amaze", ".snapshot");
        file.toFile().deleteOnExit();
        Files.writeString(
            file,
            STATEMENTS.stream()
                .map(sql -> Json.array().add(sql).get(0) + ",1000,100,1000\n")
                .collect(Collectors.joining("", "query,calls,total_exec_time,rows\n", "")));
        String name = file.toString();
        Cluster.shared()
            .amaze(production.database(), "snapshot", "--workload", name, "--output", name)
            .text();
        snapshot = file;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return snapshot;
  }
}
