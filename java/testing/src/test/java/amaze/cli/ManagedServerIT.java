package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The command as a role that may only read, on a server without the extension. */
class ManagedServerIT {
  private static final List<String> WRITES =
      List.of(
          "UPDATE orders SET note = 'x', shop_id = DEFAULT WHERE customer_id = -5",
          "UPDATE ONLY public.orders AS o SET note = s.name FROM shops s WHERE s.id = o.shop_id AND s.name = 'n' AND o.id < 0 RETURNING o.id",
          "UPDATE orders o SET note = CASE WHEN note IS DISTINCT FROM 'a' THEN 'b' END, (shop_id, status) = (1, lower('X')) WHERE placed = '2019-01-01'",
          "UPDATE shops SET (id, name) = (SELECT max(id), max(note) FROM orders WHERE shop_id = shops.id) WHERE id = -1",
          "UPDATE held SET note = 'x' WHERE customer_id = -5",
          "DELETE FROM orders WHERE customer_id = -5",
          "DELETE FROM orders o USING shops s WHERE s.id = o.shop_id AND s.name = 'none'",
          "INSERT INTO shops VALUES (-2, 'a'), (-3, DEFAULT) ON CONFLICT (id) DO UPDATE SET name = 'again'",
          "INSERT INTO shops (id, name) VALUES (-4, (SELECT max(note) FROM orders WHERE customer_id = 5)) RETURNING id",
          "INSERT INTO shops AS s (SELECT -id, note FROM orders WHERE customer_id = -5)",
          "WITH gone AS (DELETE FROM orders WHERE placed < '2019-01-01' RETURNING *) INSERT INTO shops SELECT id, note FROM gone",
          "WITH made AS (INSERT INTO shops VALUES (-6, 'b') RETURNING id) SELECT * FROM orders WHERE shop_id = (SELECT id FROM made)",
          "WITH unread AS (UPDATE orders SET note = '' WHERE customer_id = -5) SELECT 1",
          "UPDATE orders SET status = 'taken' WHERE id IN (SELECT id FROM orders WHERE customer_id = -5 LIMIT 3 FOR NO KEY UPDATE SKIP LOCKED)",
          "SELECT o.id FROM orders o, shops s WHERE s.id = o.shop_id AND o.customer_id = 5 FOR SHARE OF o, s NOWAIT");
  private static final String MERGE =
      "MERGE INTO orders o USING (SELECT id FROM shops WHERE id = -9) s ON o.customer_id = s.id WHEN MATCHED THEN DELETE"
          + " WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)";

  @AutoClose private Client dba;
  @AutoClose private Client app;
  private String reader;

  @BeforeEach
  void createRoles() {
    dba = Client.ofEmptyDatabase(Cluster.shared());
    String owner = "owner_" + dba.database();
    reader = "reader_" + dba.database();
    dba.run(
        "CREATE SCHEMA extensions",
        "CREATE EXTENSION hypopg SCHEMA extensions",
        "CREATE EXTENSION pg_stat_statements",
        "CREATE ROLE " + owner + " LOGIN",
        "CREATE ROLE " + reader + " LOGIN IN ROLE pg_read_all_stats, pg_read_all_data",
        "GRANT CREATE ON SCHEMA public TO " + owner,
        "CREATE SCHEMA AUTHORIZATION " + owner);
    app = dba.as(owner);
    app.run("SET search_path = public", Client.ORDERS, "RESET search_path");
    dba.resetStatistics();
  }

  @Test
  void eachWriteCostsWhatItsOwnPlanCosts() {
    app.run(
        "CREATE TABLE public.shops AS SELECT g AS id, 'shop' || g AS name FROM generate_series(0, 300) g",
        "ALTER TABLE shops ADD PRIMARY KEY (id)",
        "CREATE VIEW public.held AS SELECT * FROM orders WHERE status = 'held'",
        "ANALYZE shops");
    dba.run("GRANT CREATE ON DATABASE " + dba.database() + " TO " + reader);
    asReader("init");
    dba.resetStatistics();
    List<String> writes = new ArrayList<>(WRITES);
    if (dba.serverVersion() >= 15) {
      writes.add(MERGE);
    }
    writes.forEach(app::run);

    assertThat(asReader("recommend", "--budget", "1GB").err())
        .contains("for " + writes.size() + " statements that may not write or lock");
    Map<String, JsonNode> asSelects = explained();
    dba.run("GRANT owner_" + dba.database() + " TO " + reader);
    assertThat(asReader("recommend", "--budget", "1GB").err()).doesNotContain("may not write");
    Map<String, JsonNode> asWrites = explained();

    assertThat(asWrites).hasSize(writes.size());
    asWrites.forEach(
        (query, write) -> {
          JsonNode select = asSelects.get(query);
          assertThat(select.get("skipped_because").textValue()).as(query).isNull();
          assertThat(select.get("indexes_used")).as(query).isEqualTo(write.get("indexes_used"));
          for (String cost : List.of("cost_before", "cost_after")) {
            double real = write.get(cost).asDouble();
            assertThat(select.get(cost).asDouble())
                .as(query)
                .isCloseTo(real, within(1 + real / 50));
          }
        });
  }

  @Test
  void findsATableInTheSchemaOfTheStatementsRole() {
    app.run("CREATE TABLE orders AS TABLE public.orders", "ANALYZE orders");
    dba.resetStatistics();
    app.repeat(3, "SELECT * FROM orders WHERE id = %d");

    assertThat(asReader("recommend", "--budget", "1GB", "--format", "sql").text())
        .endsWith("ON owner_" + dba.database() + ".orders (id)" + Client.FULL_PAGES + ";");
  }

  @Test
  void saysWhichStatementsItMayNotReadOrPlan() {
    app.repeat(3, "SELECT * FROM orders WHERE customer_id = %d");

    app.run("ALTER TABLE orders ENABLE ROW LEVEL SECURITY");
    assertThat(asReader("recommend", "--budget", "1GB").err())
        .contains("customer_id = $1\": row security hides its rows from " + reader);

    app.run("CREATE POLICY everybody ON orders USING (true)");
    assertThat(asReader("recommend", "--budget", "1GB").err())
        .contains("row security hides the statistics of public.orders", "1 index of");

    dba.run(
        "REVOKE pg_read_all_data FROM " + reader, "GRANT USAGE ON SCHEMA extensions TO " + reader);
    assertThat(asReader("recommend", "--budget", "1GB").err())
        .contains(
            "customer_id = $1\": "
                + reader
                + " may not plan it: permission denied for table orders");

    dba.run("REVOKE pg_read_all_stats FROM " + reader);
    assertThat(asReader("recommend", "--budget", "1GB").err())
        .containsPattern("left out \\d+ statements of other roles \\(owner_test")
        .contains("GRANT pg_read_all_stats");
  }

  private Map<String, JsonNode> explained() {
    return Json.parse(asReader("explain", "--format", "json").text())
        .valueStream()
        .filter(row -> row.get("role_name").asText().startsWith("owner"))
        .collect(Collectors.toMap(row -> row.get("query").asText(), row -> row));
  }

  private Outcome asReader(String... arguments) {
    String[] all = Arrays.copyOf(arguments, arguments.length + 1);
    all[arguments.length] = "user=" + reader;
    return Cluster.shared().amaze(dba.database(), all);
  }
}
