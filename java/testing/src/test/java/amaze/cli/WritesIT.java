package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What indexes cost the writes, and the limit on that. */
class WritesIT {
  private static final String INSERT =
      "INSERT INTO orders SELECT g, abs(hashint4(g) % 4999), g % 211, date '2020-01-01' + abs(hashint4(-g) % 1499),"
          + " 'shipped', 'n' FROM (SELECT nextval('ids')::int AS g FROM generate_series(1, 100)) AS drawn";
  private static final String IDS = "CREATE SEQUENCE ids START 50001";
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String BY_DAY = "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d";

  /** After a checkpoint, each page of the index is logged whole once. */
  @Test
  void predictsTheWalOfARandomKeyAndOfAPartialIndex() {
    try (Cluster cluster = new Cluster(Repeatable.FLUSH_COUNTERS, "autovacuum=off");
        Client dba = Client.ofEmptyDatabase(cluster)) {
      dba.createExtension();
      dba.run(Client.ORDERS, IDS);
      double without = walOfInserts(dba);
      String all = "CREATE INDEX ON orders (customer_id, placed)";
      Map<String, String> whole = evaluate(dba, all);
      Map<String, String> partial = evaluate(dba, all + " WHERE shop_id < 21");

      assertThat(whole.get("reason"))
          .containsPattern("add [\\d.]+% to the time of the table's writes.* WAL a day");
      assertThat(number(partial, "write_overhead_pct"))
          .isPositive()
          .isLessThan(number(whole, "write_overhead_pct") / 3);
      assertThat(number(partial, "wal_bytes_per_day"))
          .isLessThan(number(whole, "wal_bytes_per_day") / 3);

      String once = "SELECT reason FROM amaze_evaluate(ARRAY['%s'], ARRAY[$$%s$$])";
      String predicted =
          dba.value(once.formatted(all, INSERT.replace("100)", "5000)")))
              .replaceFirst(".* and (.*) of WAL in all.*", "$1");
      dba.run(all);
      double added = walOfInserts(dba) - without;
      assertThat(Double.parseDouble(dba.value("SELECT pg_size_bytes('" + predicted + "')")))
          .isBetween(0.7 * added, 1.3 * added);
    }
  }

  @Test
  void saysWhichIndexEndsHeapOnlyUpdates() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS)) {
      dba.repeat(20, "UPDATE orders SET shop_id = 1 WHERE id = %d");

      assertThat(evaluate(dba, "CREATE INDEX ON orders (shop_id)").get("reason"))
          .contains("keeps 100% of the table's updates from being heap-only");
      Map<String, String> other = evaluate(dba, "CREATE INDEX ON orders (placed)");
      assertThat(other.get("reason")).doesNotContain("heap-only");
      assertThat(number(other, "wal_bytes_per_day")).isZero();
    }
  }

  @Test
  void adviceAndNightsKeepTheLimitWithTheIndexThatSavesMost() {
    try (Client dba = Client.withPromptCounters(Client.ORDERS, IDS)) {
      dba.repeat(60, BY_CUSTOMER);
      dba.repeat(15, BY_DAY);
      dba.repeat(5, INSERT);
      assertThat(dba.advice("'1GB'")).hasSize(2);
      List<String> overheads =
          dba.column("SELECT write_overhead_pct FROM amaze.run_indexes ORDER BY 1 DESC");
      double most = Double.parseDouble(overheads.get(0));
      double least = Double.parseDouble(overheads.get(1));

      String roomForOne = limit(most + least / 4);
      assertThat(dba.advice("'1GB', options => " + roomForOne))
          .containsExactly("public.orders (customer_id)");
      assertThat(dba.advice("'1GB', options => " + limit(least / 2))).isEmpty();
      assertThat(dba.messages()).singleElement().asString().contains("max_write_overhead_pct");

      dba.run("CALL amaze_tune('1GB', " + roomForOne + ")");
      assertThat(dba.rows("SELECT * FROM amaze.indexes"))
          .singleElement()
          .satisfies(
              index -> {
                assertThat(index.get("index_name")).contains("customer_id");
                assertThat(number(index, "write_overhead_pct"))
                    .isBetween(least / 2, most + least / 4);
                assertThat(number(index, "wal_bytes_per_day")).isPositive();
              });

      // The first index counts against the limit of the next night.
      Days.pass(dba, 1);
      dba.repeat(15, BY_DAY);
      dba.run("CALL amaze_tune('1GB', " + roomForOne + ")");
      assertThat(Builds.indexes(dba)).hasSize(1);
      dba.run("CALL amaze_tune('1GB')");
      assertThat(Builds.indexes(dba)).hasSize(2);
    }
  }

  @Test
  void refusesALimitThatCannotBeKept() {
    try (Client dba = Client.withPromptCounters()) {
      String call = "SELECT amaze_recommend('1GB', options => ";
      assertThat(dba.error(call + limit(-1) + ")").getMessage()).contains("max_write_overhead_pct");
      assertThat(dba.error(call + limit(5) + ", advisor => 'extend')").getMessage())
          .contains("does not count the cost of writes");
    }
  }

  private static double walOfInserts(Client dba) {
    dba.run("CHECKPOINT");
    dba.resetStatistics();
    dba.repeat(50, INSERT);
    return Double.parseDouble(
        dba.value(
            "SELECT wal_bytes FROM pg_stat_statements WHERE query LIKE 'INSERT INTO orders%'"));
  }

  private static Map<String, String> evaluate(Client dba, String index) {
    String run = dba.value("SELECT run_id FROM amaze_evaluate(ARRAY['" + index + "'])");
    return dba.rows("SELECT * FROM amaze.run_indexes WHERE run_id = " + run).get(0);
  }

  private static String limit(double percent) {
    return "'{\"max_write_overhead_pct\": " + percent + "}'";
  }

  private static double number(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }
}
