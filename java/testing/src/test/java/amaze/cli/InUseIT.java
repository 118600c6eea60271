package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a night takes as evidence that an index can go, on a server without replicas. */
class InUseIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String NIGHT = "CALL amaze_tune('10MB', '{\"min_saving_pct\": 100}')";

  @AutoClose private final Client dba = Client.withPromptCounters(Client.ORDERS);

  @Test
  void retiresOnlyAfterAQuarterWithoutAGapInTheCounters() {
    Builds.apply(dba, "idle ON orders (shop_id)");
    Days.pass(dba, 95);
    dba.run(NIGHT);
    assertThat(Builds.indexes(dba)).containsExactly("idle");

    keptAfter("SELECT pg_stat_reset_single_table_counters('idle'::regclass)", "were reset");
    keptAfter("REINDEX INDEX CONCURRENTLY idle", "made it anew");
    // As version 0.3.0 leaves it.
    keptAfter("DELETE FROM amaze.servers", "had not yet checked");
    String role = "uncounted_" + dba.database();
    dba.run("CREATE ROLE " + role);
    keptAfter(
        "ALTER ROLE " + role + " IN DATABASE " + dba.database() + " SET track_counts = off",
        "track_counts is off");

    dba.run("DROP ROLE " + role);
    Days.pass(dba, 101);
    dba.run(NIGHT);
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void keepsAMonthlyJobsIndexAndBuildsNothingWhereOnlyThatCouldMakeRoom()
      throws InterruptedException {
    Days.traffic(dba, 5, BY_CUSTOMER);
    Builds.apply(dba, "monthly ON orders (customer_id)");
    Days.pass(dba, 20);
    Days.traffic(dba, 100, "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d");

    dba.run("CALL amaze_tune('700kB')");
    assertThat(dba.messages()).anyMatch(message -> message.matches(".*kept monthly.*quarterly.*"));
    assertThat(Builds.indexes(dba)).containsExactly("monthly");

    assertThat(dba.error("CALL amaze_tune('100kB')").getMessage()).contains("over the budget");
    assertThat(Builds.indexes(dba)).containsExactly("monthly");
  }

  @Test
  void valuesAnIndexByItsStatementsFromBeforeRetireAfterToo() throws InterruptedException {
    Days.traffic(dba, 300, BY_CUSTOMER);
    Builds.apply(dba, "shared ON orders (customer_id)");
    Days.pass(dba, 5);
    Days.traffic(dba, 1, "SELECT note FROM orders WHERE customer_id = %d");
    Days.traffic(dba, 20, "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d");

    dba.run("CALL amaze_tune('700kB', '{\"retire_after\": \"2d\"}')");

    assertThat(dba.messages()).noneMatch(message -> message.contains("kept shared"));
    assertThat(Builds.indexes(dba)).containsExactly("shared");
  }

  @Test
  void takesLookupsButNotThePlannersProbesForUse() throws InterruptedException {
    dba.run("ALTER TABLE orders DROP CONSTRAINT orders_pkey");
    dba.run("CREATE TABLE lines AS TABLE orders", "ANALYZE lines");
    dba.resetStatistics();
    Builds.apply(dba, "probed ON orders (id)", "looked_up ON lines (id)");
    Days.pass(dba, 101);
    Days.traffic(dba, 5, "SELECT max(note) FROM orders WHERE id > %d");
    Days.traffic(dba, 5, "SELECT max(note) FROM lines WHERE id > %d");
    Days.traffic(dba, 1, "DO 'BEGIN PERFORM note FROM lines WHERE id = %d; END'");
    Await.until(
        10, () -> dba.value("SELECT pg_stat_get_numscans('probed'::regclass) > 0").equals("t"));

    dba.run(NIGHT);

    assertThat(Builds.indexes(dba)).containsExactly("looked_up");
  }

  @Test
  void takesNoScanForAProbeWhereAFunctionHasDynamicSql() throws InterruptedException {
    dba.run(
        "ALTER TABLE orders DROP CONSTRAINT orders_pkey",
        "CREATE FUNCTION find(name text) RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE format('SELECT note FROM %I WHERE id = 7', name); END$$");
    Builds.apply(dba, "looked_up ON orders (id)");
    Days.pass(dba, 101);
    Days.traffic(dba, 5, "SELECT max(note) FROM orders WHERE id > %d");
    Days.traffic(dba, 1, "SELECT find('orders')");

    dba.run(NIGHT);

    assertThat(dba.column("SELECT state FROM amaze.builds WHERE index_name = 'looked_up'"))
        .containsExactly("live");
  }

  @Test
  void doesNotBuildAgainWhatItHasJustRetired() throws InterruptedException {
    Days.traffic(dba, 30, BY_CUSTOMER);
    dba.run("CALL amaze_tune('10MB')");
    Days.pass(dba, 101);

    dba.run("CALL amaze_tune('10MB')");

    assertThat(dba.column("SELECT fate FROM amaze.builds")).containsExactly("retired");
  }

  private void keptAfter(String event, String reason) {
    Days.pass(dba, 101);
    dba.run(event, NIGHT);
    assertThat(dba.messages())
        .anyMatch(message -> message.matches(".*kept idle.*" + reason + ".*"));
    assertThat(Builds.indexes(dba)).containsExactly("idle");
  }
}
