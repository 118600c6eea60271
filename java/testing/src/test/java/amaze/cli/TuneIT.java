package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** amaze_tune and amaze_verify, where a day is a few calls. */
class TuneIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String BY_DAY = "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d";
  private static final String INSERT =
      "INSERT INTO orders SELECT max(id) + 1, 1, %d, '2019-01-01', 'new', 'n' FROM orders";

  /** It has room for one index on a column of orders. */
  private static final String TIGHT = "CALL amaze_tune('700kB')";

  @AutoClose private final Client dba = Client.withPromptCounters(Client.ORDERS);

  @Test
  void waitsForEvidenceAndThenLeavesASettledWorkloadAlone() {
    dba.repeat(30, BY_CUSTOMER);
    // No index could save this time, so it is no part of a share.
    dba.run("BEGIN", "SET LOCAL " + Repeatable.ELAPSED_TIME, "SELECT pg_sleep(1)", "COMMIT");
    dba.run("CALL amaze_tune('10MB', '{\"dry_run\": true}')");
    assertThat(dba.messages()).anyMatch(message -> message.contains("[dry run] built"));
    assertThat(
            dba.rows(
                "SELECT FROM amaze.nights UNION ALL SELECT FROM amaze.traffic_periods UNION ALL SELECT FROM amaze.builds"))
        .isEmpty();

    dba.run("CALL amaze_tune('10MB')");
    assertThat(Builds.keys(dba)).containsExactly("customer_id");
    int steps = Builds.steps(dba);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(dba.column("SELECT verdict FROM amaze.indexes")).containsExactly("waiting");

    // The counters start again from below, and end above what they were.
    dba.resetStatistics();
    dba.repeat(40, BY_CUSTOMER);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(dba.column("SELECT verdict FROM amaze.indexes WHERE verified_pct > 50"))
        .containsExactly("helped");
    assertThat(Builds.steps(dba)).isEqualTo(steps);
    // The night after a build searches again, since the plans have changed.
    assertThat(
            dba.column(
                "SELECT outcome || ' ' || (run_id IS NOT NULL) FROM amaze.nights ORDER BY night_id"))
        .containsExactly("done true", "done true", "done false");
  }

  @Test
  void swapsAWeakIndexForABetterOneAndNotBack() {
    dba.repeat(20, BY_CUSTOMER);
    dba.run(TIGHT);
    dba.repeat(20, BY_CUSTOMER);
    dba.repeat(8, BY_DAY);
    dba.run(TIGHT);
    assertThat(Builds.keys(dba)).containsExactly("customer_id");
    for (int night = 0; night < 2; night++) {
      dba.repeat(20, BY_CUSTOMER);
      dba.repeat(250, BY_DAY.replace("%d", "%d % 1400"));
      dba.run(TIGHT);
      assertThat(Builds.keys(dba)).containsExactly("placed");
      assertThat(Builds.bytes(dba)).isLessThanOrEqualTo(700 * 1024);
    }
    assertThat(
            dba.column(
                "SELECT action FROM amaze.journal WHERE action IN ('built', 'evicted') ORDER BY entry_id"))
        .containsExactly("built", "built", "evicted");
  }

  @Test
  void rebuildsAnIndexThatHasOutgrownTheBudgetAndDropsOneThatCannotFit() {
    dba.repeat(20, BY_CUSTOMER);
    dba.run(
        TIGHT,
        "UPDATE orders SET customer_id = customer_id + 5000",
        "UPDATE orders SET customer_id = customer_id - 5000",
        "VACUUM ANALYZE orders");
    dba.resetStatistics();
    assertThat(Builds.bytes(dba)).isGreaterThan(700 * 1024);
    dba.repeat(20, BY_CUSTOMER);
    dba.run(TIGHT);
    assertThat(dba.messages()).anyMatch(message -> message.contains("rebuilt"));
    assertThat(Builds.keys(dba)).containsExactly("customer_id");
    assertThat(Builds.bytes(dba)).isLessThanOrEqualTo(700 * 1024);

    dba.run("CALL amaze_tune('0')");
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void dropsFirstAnIndexWhoseJobAnotherWouldDo() {
    assumeTrue(
        dba.value("SELECT to_regproc('hypopg_hide_index') IS NOT NULL").equals("t"),
        "HypoPG before 1.4 cannot hide an index");
    dba.repeat(60, BY_CUSTOMER);
    dba.repeat(10, BY_DAY);
    Builds.apply(dba, "busy ON orders (customer_id)", "quiet ON orders (placed)");
    // One level deeper, so that the planner does not take it in a tie.
    dba.run("CREATE INDEX own ON orders (customer_id, note) WITH (fillfactor = 10)");
    dba.repeat(60, BY_CUSTOMER);
    dba.repeat(10, BY_DAY);
    assertThat(dba.column("EXPLAIN " + BY_CUSTOMER.replace("%d", "1")).toString()).contains("busy");

    dba.run(TIGHT);

    assertThat(Builds.indexes(dba)).containsExactly("own", "quiet");
  }

  @Test
  void revertsAnIndexThatSlowsWritesAndDoesNotBuildItAgain() {
    dba.run(
        "CREATE FUNCTION dear(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN IF $1 > 0 THEN FOR i IN 1..100000 LOOP END LOOP; END IF; RETURN $1; END $$",
        "CREATE TABLE hits (n int)");
    String insert = "INSERT INTO hits VALUES (%d)";
    dba.repeat(40, insert);
    String run = Builds.apply(dba, "burden ON hits (dear(n))");
    dba.repeat(40, insert);
    dba.run("CALL amaze_tune('10MB', '{\"skip_tables\": [\"hits\"]}')");
    assertThat(dba.messages())
        .anyMatch(message -> message.contains("skip_tables excludes its table"));
    dba.run("CALL amaze_verify()");
    assertThat(dba.messages())
        .anyMatch(
            message ->
                message.startsWith(
                    "WARNING: dropped burden on public.hits, because it made the workload slower: the write \""));
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.messages())
        .anyMatch(message -> message.contains("burden made the workload slower"));
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void proposesAHarmfulIndexAgainOnlyWhenTheEvidenceHasChanged() {
    // The planner takes the late orders to be spread over the days, and they are the newest.
    dba.run(
        "UPDATE orders SET status = 'late', placed = '2030-01-01' WHERE id > 49000",
        "CREATE INDEX own ON orders (status)",
        "VACUUM FULL ANALYZE orders");
    dba.resetStatistics();
    String oldest = "SELECT * FROM orders WHERE status = 'late' ORDER BY placed LIMIT 1";
    dba.repeat(30, oldest);
    Builds.apply(dba, "lure ON orders (placed)");
    dba.repeat(30, oldest);
    dba.repeat(3, BY_DAY);
    dba.run("CALL amaze_tune('10MB', '{\"max_columns\": 1}')");
    assertThat(dba.column("SELECT fate FROM amaze.builds WHERE index_name = 'lure'"))
        .containsExactly("reverted");
    assertThat(Builds.keys(dba)).doesNotContain("placed");
    String query = "'10MB', ARRAY['SELECT * FROM orders WHERE placed = ''2020-02-02''']";
    assertThat(dba.advice(query)).isEmpty();
    assertThat(dba.messages()).anyMatch(message -> message.contains("left out indexes like lure"));

    dba.run("DELETE FROM orders WHERE id > 15000", "VACUUM ANALYZE orders", "CALL amaze_tune('0')");
    assertThat(dba.advice(query)).containsExactly("public.orders (placed)");
  }

  @Test
  void retiresWhatIsUnusedAndForgetsWhatIsOld() {
    dba.repeat(20, BY_CUSTOMER);
    Builds.apply(dba, "used ON orders (customer_id)", "idle ON orders (shop_id)");
    dba.run("CREATE INDEX own ON orders (placed)", "CALL amaze_tune('10MB')");
    assertThat(Builds.indexes(dba)).containsExactly("idle", "own", "used");

    dba.run(
        "UPDATE amaze.builds SET used_at = used_at - interval '101 days'",
        "UPDATE amaze.nights SET finished_at = finished_at - interval '91 days'",
        "UPDATE amaze.runs SET finished_at = finished_at - interval '91 days'",
        "UPDATE amaze.journal SET noted_at = noted_at - interval '91 days'");
    dba.repeat(5, BY_CUSTOMER);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(Builds.indexes(dba)).containsExactly("own", "used");
    assertThat(dba.column("SELECT command FROM amaze.runs ORDER BY run_id"))
        .containsExactly("evaluate", "tune");
    assertThat(dba.column("SELECT night_id FROM amaze.nights")).containsExactly("2");
    assertThat(dba.column("SELECT action FROM amaze.journal"))
        .contains("retired")
        .doesNotContain("built");
  }

  @Test
  void keepsToItsWindowAndItsTablesAndToWhatTheDbaHasUndone() {
    dba.repeat(20, BY_CUSTOMER);
    String closed =
        dba.value("SELECT to_char(now() + '2h', 'HH24:MI-') || to_char(now() + '3h', 'HH24:MI')");
    dba.run(
        "CALL amaze_tune('10MB', '{\"window\": \"" + closed + "\"}')",
        "CALL amaze_tune('10MB', '{\"skip_tables\": [\"orders\"]}')");
    assertThat(dba.messages())
        .anyMatch(message -> message.contains("excludes every table of the workload"));
    assertThat(dba.column("SELECT outcome FROM amaze.nights ORDER BY night_id"))
        .containsExactly("outside window", "done");
    assertThat(Builds.indexes(dba)).isEmpty();

    dba.run("CALL amaze_tune('10MB', '{\"dry_run\": true, \"window\": \"" + closed + "\"}')");
    assertThat(dba.messages())
        .anyMatch(message -> message.contains("what would be done inside it"))
        .anyMatch(message -> message.contains("[dry run] built"));
    assertThat(dba.error("CALL amaze_tune('10MB', '{\"skip_tables\": [\"gone\"]}')").getMessage())
        .startsWith("skip_tables: ");

    dba.run("CALL amaze_tune('10MB', '{\"window\": \"1h\"}')");
    dba.run(
        "CALL amaze_revert(" + dba.value("SELECT run_id FROM amaze.indexes") + ")",
        "CALL amaze_tune('10MB')");
    assertThat(Builds.indexes(dba)).isEmpty();
    assertThat(
            dba.error("CALL amaze_tune('1GB', '{\"window\": \"01:00-02:00 Mars/Olympus\"}')")
                .getHint())
        .contains("Europe/Berlin");
  }

  @Test
  void warnsARoleThatOwnsNoneOfTheTables() {
    dba.run(
        "CREATE ROLE night_guest LOGIN IN ROLE pg_read_all_stats",
        "GRANT SELECT ON orders TO night_guest",
        "GRANT EXECUTE ON PROCEDURE amaze_tune TO night_guest");
    try (Client guest = dba.as("night_guest")) {
      guest.repeat(20, BY_CUSTOMER);
      guest.run("CALL amaze_tune('10MB')");
      assertThat(guest.messages())
          .anyMatch(message -> message.matches("WARNING: left alone, .*public.orders.*"));
    }
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void countsAnIndexOnceHoweverOftenItWasBuilt() {
    dba.repeat(20, BY_CUSTOMER);
    String run = Builds.apply(dba, "twice ON orders (customer_id)");
    var once = dba.rows("SELECT indexes, predicted_pct FROM amaze.savings");
    dba.run(
        "CALL amaze_revert(" + run + ")",
        "CALL amaze_apply(" + run + ", '{\"indexes\": [\"twice\"]}')");

    assertThat(dba.rows("TABLE amaze.builds")).hasSize(2);
    assertThat(dba.rows("SELECT indexes, predicted_pct FROM amaze.savings"))
        .hasSize(1)
        .isEqualTo(once);
  }

  @Test
  void theCommandTunesAServerWithoutTheExtension() {
    try (Client admin = Client.ofEmptyDatabase(Cluster.shared())) {
      String role = "owner_" + admin.database();
      admin.run(
          "CREATE EXTENSION hypopg",
          "CREATE EXTENSION pg_stat_statements",
          "CREATE ROLE " + role + " LOGIN",
          "GRANT CREATE ON SCHEMA public TO " + role,
          "GRANT CREATE ON DATABASE " + admin.database() + " TO " + role);
      Function<String, Outcome> amaze =
          words -> Cluster.shared().amaze(admin.database(), (words + " user=" + role).split(" "));
      try (Client owner = admin.as(role)) {
        owner.run(Client.ORDERS);
        assertThat(amaze.apply("tune --budget 10MB").err()).contains("amaze init");
        amaze.apply("init").text();
        assertThat(amaze.apply("tune --budget 10MB --time-limit soon").err())
            .contains("invalid time_limit");
        for (int night = 0; night < 2; night++) {
          owner.repeat(20, BY_CUSTOMER);
          owner.repeat(5, INSERT);
          amaze.apply("tune --budget 10MB").text();
        }
        assertThat(owner.column("SELECT verdict FROM amaze.indexes")).containsExactly("helped");
        assertThat(amaze.apply("report").text()).startsWith("<!DOCTYPE html>").contains("helped");
      }
    }
  }
}
