package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnEveryHost
class RecommendIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String BY_DAY = "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d";

  @Test
  void advisesFromRecordedStatementsAndTheAdviceWorks() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS)) {
      dba.repeat(30, BY_CUSTOMER);
      dba.repeat(3, BY_DAY);

      List<Map<String, String>> rows = dba.rows("SELECT * FROM amaze_recommend('2GB')");

      assertThat(dba.messages())
          .singleElement()
          .asString()
          .contains(
              "run 1: 2 indexes of",
              "budget of 2 GB",
              "Planned 2 of 2 statements",
              "100% of workload time",
              "Statement statistics cover",
              "Table statistics are up to");
      assertThat(rows)
          .extracting(row -> row.get("ddl"))
          .containsExactly(
              "CREATE INDEX CONCURRENTLY amaze_orders_customer_id ON public.orders (customer_id) WITH (fillfactor = 100);",
              "CREATE INDEX CONCURRENTLY amaze_orders_placed ON public.orders (placed) WITH (fillfactor = 100);");
      assertThat(rows.get(0))
          .containsEntry("table_name", "public.orders")
          .containsEntry("index_name", "amaze_orders_customer_id")
          .containsEntry("run_id", "1");
      assertThat(Double.parseDouble(rows.get(0).get("regression_risk"))).isBetween(0.0, 0.05);
      assertThat(rows.get(0).get("reason"))
          .matches(
              "Replaces a scan of 50k rows in 1 statement that takes \\d+% of workload time \\(customer_id = \\?\\)\\. Planned with values from the table's statistics\\. Nothing has written to the table since it was loaded, so its pages are filled completely\\.");
      assertThat(rows.stream().mapToDouble(row -> Double.parseDouble(row.get("saving_pct"))).sum())
          .isBetween(85.0, 100.0);
      assertThat(dba.value("SELECT count(*) FROM pg_indexes WHERE tablename = 'orders'"))
          .isEqualTo("1");

      rows.forEach(row -> dba.run(row.get("ddl")));
      assertThat(dba.column("EXPLAIN " + BY_CUSTOMER.replace("%d", "5")).toString())
          .contains("amaze_orders_customer_id");
      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(dba.messages()).singleElement().asString().contains("no index is advised");
    }
  }

  @Test
  void keepsToItsLimitsAndOptions() {
    try (Client dba =
        Client.withPromptCounters(
            Client.ORDERS,
            "CREATE TABLE \"Old\" AS SELECT * FROM orders ORDER BY md5(id::text)",
            "ANALYZE")) {
      dba.repeat(30, BY_CUSTOMER);
      dba.repeat(5, BY_DAY);
      dba.repeat(5, "SELECT * FROM \"Old\" WHERE id = %d");

      assertThat(dba.advice("'2GB', max_indexes => 1"))
          .containsExactly("public.orders (customer_id)");
      assertThat(dba.advice("'600kB'")).containsExactly("public.orders (customer_id)");
      assertThat(dba.advice("'2GB', options => '{\"skip_tables\": [\"orders\"]}'"))
          .containsExactly("public.\"Old\" (id)");
      assertThat(dba.advice("'2GB', options => '{\"tables\": [\"public.\\\"Old\\\"\"]}'"))
          .containsExactly("public.\"Old\" (id)");
      assertThat(dba.advice("'0.1%'")).isEmpty();
      assertThat(dba.messages())
          .singleElement()
          .asString()
          .contains("no useful index fits the budget", "The smallest useful one needs about");
    }
  }

  @Test
  void givesUpSmallIndexesForALargeOneThatSavesMore() {
    try (Client dba =
        Client.withPromptCounters(
            Client.ORDERS,
            "ALTER TABLE orders DROP CONSTRAINT orders_pkey",
            "UPDATE orders SET id = id * 7919 % 50021",
            "VACUUM FULL ANALYZE orders")) {
      String queries =
          "ARRAY['SELECT * FROM orders WHERE id = 5', 'SELECT * FROM orders WHERE id = 6', 'SELECT * FROM orders WHERE placed = ''2020-02-02''']";
      // The index on placed saves more per byte, and the two do not fit together.
      assertThat(dba.advice("'1200kB', " + queries)).containsExactly("public.orders (id)");
    }
  }

  @Test
  void combinesColumnsAndDoesNotBetOnAnEarlyExit() {
    try (Client dba =
        Client.withPromptCounters(Client.ORDERS, "CREATE INDEX ON orders (shop_id)")) {
      dba.repeat(10, "SELECT * FROM orders WHERE shop_id = %d ORDER BY placed DESC LIMIT 5");
      dba.repeat(10, "SELECT * FROM orders ORDER BY status DESC NULLS LAST, customer_id LIMIT 5");

      assertThat(dba.advice("'2GB'"))
          .containsExactlyInAnyOrder(
              "public.orders (shop_id, placed)",
              "public.orders (status NULLS FIRST, customer_id DESC)");
    }
  }

  @Test
  void takesBothSidesOfAnOrAtOnce() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS)) {
      dba.repeat(3, "SELECT * FROM orders WHERE customer_id = %d OR placed = '2020-02-02'");

      assertThat(dba.advice("'2GB'"))
          .containsExactlyInAnyOrder("public.orders (customer_id)", "public.orders (placed)");
      assertThat(dba.value("SELECT reason FROM amaze.run_indexes ORDER BY rank"))
          .contains("only together");
    }
  }

  @Test
  void obeysASearchPathAndAnExplainAmongGivenQueries() {
    try (Client dba =
        Client.withPromptCounters(
            Client.ORDERS,
            "CREATE SCHEMA \"Old\"",
            "CREATE TABLE \"Old\".orders AS TABLE orders",
            "ANALYZE")) {
      String script =
          "SET search_path TO 'Old', public; EXPLAIN (ANALYZE) SELECT * FROM orders WHERE id = 1;"
              + " RESET search_path; BEGIN; EXPLAIN ANALYZE SELECT * FROM orders WHERE customer_id = 1; selct 1";

      assertThat(dba.advice("'2GB', ARRAY[$$" + script + "$$]"))
          .containsExactlyInAnyOrder("\"Old\".orders (id)", "public.orders (customer_id)");
      assertThat(dba.messages().get(0))
          .contains("Planned 2 of 3 statements", "Passed over 1 statement");
    }
  }

  @Test
  void weighsTheUpkeepOfWritesButNotOfTheFirstLoad() {
    try (Client dba = Client.withPromptCounters()) {
      dba.run(Client.ORDERS);
      dba.repeat(2, BY_CUSTOMER);
      assertThat(dba.advice("'2GB'")).containsExactly("public.orders (customer_id)");

      dba.repeat(3, "UPDATE orders SET customer_id = customer_id + %d WHERE id > 0");
      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(dba.messages()).singleElement().asString().contains("costs the writes more");
    }
  }

  @Test
  void quotesEveryNameAndKeepsTheDdlOnOneLine() {
    String table = "\"Sales.EU\".\"order\"\"s\n\u00fc\"";
    try (Client dba =
        Client.withPromptCounters(
            "CREATE SCHEMA \"Sales.EU\"",
            "CREATE TABLE "
                + table
                + " AS SELECT g AS \"select\", repeat('x', 80) AS pad FROM generate_series(1, 20000) g",
            "CREATE TABLE \"Sales.EU\".amaze_order_s_u_select ()",
            "ANALYZE")) {
      dba.repeat(3, "SELECT * FROM " + table + " AS \"A b\" WHERE \"select\" = %d");

      String ddl = dba.value("SELECT ddl FROM amaze_recommend('2GB')");

      assertThat(ddl).doesNotContain("\n").contains("amaze_order_s_u_select_2");
      dba.run(ddl);
      assertThat(dba.advice("'2GB'")).isEmpty();
    }
  }

  @Test
  void indexesAPartitionedTableAtItsRootAndWarnsOfTheLock() {
    try (Client dba =
        Client.withPromptCounters(
            "CREATE TABLE log (day int, user_id int, pad text) PARTITION BY RANGE (day)",
            "CREATE TABLE log_a PARTITION OF log FOR VALUES FROM (0) TO (50) PARTITION BY HASH (day)",
            "CREATE TABLE log_a0 PARTITION OF log_a FOR VALUES WITH (MODULUS 1, REMAINDER 0)",
            "CREATE TABLE log_b PARTITION OF log DEFAULT",
            "INSERT INTO log SELECT g % 100, g % 3001, repeat('x', 80) FROM generate_series(1, 40000) g",
            "ANALYZE log_a0, log_b")) {
      dba.repeat(3, "SELECT * FROM log WHERE user_id = %d");

      Map<String, String> row = dba.rows("SELECT * FROM amaze_recommend('2GB')").get(0);

      assertThat(row.get("ddl"))
          .isEqualTo(
              "CREATE INDEX amaze_log_user_id ON public.log (user_id) WITH (fillfactor = 100);");
      assertThat(row.get("reason")).contains("blocks writes");
    }
  }

  @Test
  void leavesNoTraceInTheStatisticsThatItReads() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS)) {
      dba.run("ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track = 'all'");
      dba.resetStatistics();
      dba.repeat(3, BY_CUSTOMER);
      dba.advice("'2GB'");
      dba.advice("'1GB', max_indexes => 3");

      assertThat(dba.column("SELECT query FROM amaze_explain()"))
          .noneMatch(query -> query.contains("amaze"));
      assertThat(
              dba.column(
                  "SELECT query FROM pg_stat_statements JOIN pg_database d ON d.oid = dbid WHERE datname = current_database()"))
          .isNotEmpty()
          .allMatch(
              query -> query.matches("SELECT .*(FROM (orders|amaze_)|pg_stat_statements_reset).*"));
    }
  }

  @Test
  void plansGivenQueriesWithTheCallersSettingsAndNeverRunsThem() {
    try (Client dba =
        Client.withPromptCounters(
            "CREATE SCHEMA shop; SET search_path = shop, public", Client.ORDERS)) {
      String queries =
          "ARRAY['DELETE FROM orders WHERE customer_id = 5; DROP TABLE orders', 'SELECT (1; DROP TABLE orders', 'SELEC', NULL, 'SELECT * FROM missing']";

      assertThat(dba.advice("'2GB', " + queries)).containsExactly("shop.orders (customer_id)");
      assertThat(dba.value("SELECT count(*) FROM orders")).isEqualTo("50000");
      assertThat(
              dba.column(
                  "SELECT query || ': ' || skipped_because FROM amaze_explain() WHERE cost_before IS NULL"))
          .containsExactlyInAnyOrder(
              "DROP TABLE orders: it is not a SELECT, INSERT, UPDATE, DELETE or MERGE",
              "SELEC: syntax error at or near \"SELEC\"",
              "SELECT (1: syntax error at end of input",
              "SELECT * FROM missing: relation \"missing\" does not exist");

      dba.run("SET enable_indexscan = off; SET enable_bitmapscan = off");
      assertThat(dba.advice("'2GB', " + queries)).isEmpty();
    }
  }

  @Test
  void saysWhyThereIsNothingToAdvise() {
    try (Client dba = Client.withPromptCounters()) {
      assertThat(dba.advice("'2GB'")).isEmpty();
      assertThat(dba.messages())
          .singleElement()
          .asString()
          .contains("the workload is empty", "Let the application run");

      dba.run("CREATE TABLE fresh AS SELECT g AS id FROM generate_series(1, 50000) g");
      dba.advice("'2GB', ARRAY['SELECT * FROM fresh WHERE id = 1']");
      assertThat(dba.messages().get(0)).contains("no statistics for public.fresh", "ANALYZE");

      dba.advice("'2GB', ARRAY['SELECT * FROM fresh WHERE id = 1'], time_limit => '1 ms'");
      assertThat(dba.messages().get(0)).contains("time limit");
    }
  }

  @Test
  void aStatementCountsThatWasFirstRunUnderExplain() {
    try (Client dba =
        Client.withPromptCounters(Client.ORDERS, "SET pg_stat_statements.track_utility = off")) {
      dba.run("ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track_utility = off");
      dba.run("EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM orders WHERE customer_id = 7");
      dba.repeat(3, "SELECT * FROM orders WHERE customer_id = %d");

      assertThat(dba.advice("'2GB'")).containsExactly("public.orders (customer_id)");
    }
  }

  @Test
  void skipsAStatementWhoseTableAnotherSessionHasLocked() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS, "CREATE TABLE busy (id int)");
        Client other = dba.as("postgres")) {
      dba.repeat(3, BY_CUSTOMER);
      dba.repeat(3, "SELECT * FROM busy WHERE id = %d");
      other.run("BEGIN", "LOCK TABLE busy");

      assertThat(dba.advice("'50%'")).containsExactly("public.orders (customer_id)");
      assertThat(dba.value("SELECT skipped_because FROM amaze_explain() WHERE query LIKE '%busy%'"))
          .contains("another session holds a lock");
    }
  }
}
