package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Drops on a primary whose standby serves reads. */
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "only the container's user could reach the standby's socket")
class StandbyIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String STATE =
      "SELECT concat_ws(' ', indisvalid, indislive) FROM pg_index WHERE indexrelid = to_regclass('doomed')";

  @AutoClose private static Cluster cluster;
  private static String folder;
  private Client dba;

  @BeforeAll
  static void startPrimary() {
    cluster =
        new Cluster("autovacuum=off", "max_parallel_workers_per_gather=0", "wal_keep_size=1GB");
    folder = cluster.shell("echo \"$PGHOST/standby\"");
    cluster.shell("pg_basebackup -R --no-sync -c fast -D " + folder);
  }

  @BeforeEach
  void start() {
    dba = Client.ofEmptyDatabase(cluster);
    dba.run("CREATE EXTENSION amaze CASCADE", Client.ORDERS);
    dba.resetStatistics();
  }

  @AfterEach
  void stop() {
    stopStandby();
    dba.close();
  }

  @Test
  void keepsWhatAReplicaMayReadUntilTheDbaSaysThatItIsGone() throws InterruptedException {
    startStandby("off");
    Days.traffic(dba, 5, BY_CUSTOMER);
    Builds.apply(dba, "shared ON orders (customer_id)");
    String other = Builds.apply(dba, "doomed ON orders (shop_id)");
    dba.run("CALL amaze_revert(" + other + ")");
    assertThat(dba.messages().get(0)).startsWith("WARNING: dropping doomed").contains("cancel");

    stopStandby();
    Days.traffic(dba, 5, BY_CUSTOMER);
    assertThat(dba.error("CALL amaze_tune('100kB')").getMessage()).contains("1 kept");
    Days.pass(dba, 400);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(dba.messages()).anyMatch(message -> message.contains("a replica's scans"));
    assertThat(Builds.indexes(dba)).containsExactly("shared");

    dba.run("DELETE FROM amaze.servers WHERE kind = 'standby'");
    Days.pass(dba, 101);
    dba.run("CALL amaze_tune('10MB')");
    assertThat(dba.column("SELECT fate FROM amaze.builds WHERE index_name = 'shared'"))
        .containsExactly("retired");
  }

  @Test
  void knowsAReplicaByItsSlotOrItsWorkloadAndKeepsWhatWasBuiltForIt() throws InterruptedException {
    dba.run(
        "CREATE FUNCTION dear(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN IF $1 < 0 THEN FOR i IN 1..100000 LOOP END LOOP; END IF; RETURN $1; END $$",
        "SELECT amaze_workload_save('own')");
    startStandby("off");

    onStandby("SELECT note FROM orders WHERE dear(id) = 7");
    cluster.amaze(dba.database(), "workload", "save", "reports", "--from", "host=" + folder).text();
    stopStandby();
    dba.run("SELECT pg_create_physical_replication_slot('away')");
    String insert = "INSERT INTO orders VALUES (-%d, 1, 1, '2020-01-01', 'new')";
    dba.repeat(40, insert);
    dba.run("DELETE FROM orders WHERE id < 0");
    String run =
        dba.value(
            "SELECT run_id FROM amaze_evaluate(ARRAY['CREATE INDEX burden ON orders (dear(id))'], workload => 'reports')");
    dba.run("CALL amaze_apply(" + run + ", '{\"indexes\": [\"burden\"]}')");
    assertThat(dba.column("SELECT name FROM amaze.servers"))
        .containsExactlyInAnyOrder("primary", "slot away", "source of the saved workload reports");

    dba.repeat(40, insert);
    dba.run("CALL amaze_verify()");
    assertThat(dba.messages())
        .anyMatch(
            message -> message.matches(".*burden .* has made the workload slower.*It stays.*"));

    dba.run(
        "SELECT pg_drop_replication_slot('away')",
        "UPDATE amaze.servers SET serves_reads = false WHERE kind = 'workload'",
        "CALL amaze_verify()");
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void aDropWaitsForAQueryThatBeganBeforeItOrBetweenItsPhases() throws InterruptedException {
    dba.repeat(5, BY_CUSTOMER);
    String run = Builds.apply(dba, "doomed ON orders (customer_id)");
    startStandby("on");
    try (Client caller = dba.as("postgres");
        Client reader = dba.as("postgres")) {
      CompletableFuture<String> before = beginReport();
      reader.run("BEGIN", "LOCK orders IN ACCESS SHARE MODE");
      CompletableFuture<String> revert =
          Builds.inBackground(caller, "CALL amaze_revert(" + run + ")");
      awaitWaiting();
      assertThat(dba.column(STATE)).containsExactly("t t");
      endReport(before);

      Await.until(20, () -> dba.column(STATE).contains("f t"));
      CompletableFuture<String> between = beginReport();
      reader.run("COMMIT");
      Await.until(20, () -> dba.column(STATE).contains("f f"));
      awaitWaiting();
      endReport(between);

      assertThat(revert.join()).isEmpty();
      assertThat(Builds.indexes(dba)).isEmpty();
    }
  }

  @Test
  void dropsOfOneCallShareTheWaitThatSparesAQuery() throws InterruptedException {
    dba.repeat(5, BY_CUSTOMER);
    String both =
        "ARRAY['CREATE INDEX doomed ON orders (customer_id)', 'CREATE INDEX other ON orders (shop_id)']";
    String run = dba.value("SELECT min(run_id) FROM amaze_evaluate(" + both + ")");
    dba.run("CALL amaze_apply(" + run + ", '{\"indexes\": [\"doomed\", \"other\"]}')");
    startStandby("on");
    try (Client caller = dba.as("postgres");
        Client reader = dba.as("postgres")) {
      reader.run("BEGIN", "LOCK orders IN ACCESS SHARE MODE");
      CompletableFuture<String> revert =
          Builds.inBackground(caller, "CALL amaze_revert(" + run + ")");
      Await.until(20, () -> dba.column(STATE).contains("f t"));
      CompletableFuture<String> between = beginReport();
      reader.run("COMMIT");
      Await.until(20, () -> dba.rows("SELECT FROM pg_index WHERE NOT indislive").size() == 2);
      endReport(between);

      assertThat(revert.join()).isEmpty();
      assertThat(Builds.indexes(dba)).isEmpty();
    }
  }

  @Test
  void aRebuildOutlastsAQueryAndPutsItsDropOffWhenPatienceEnds() throws InterruptedException {
    dba.repeat(20, BY_CUSTOMER);
    Builds.apply(dba, "bloated ON orders (customer_id)");
    dba.run(
        "UPDATE orders SET customer_id = customer_id + 5000",
        "UPDATE orders SET customer_id = customer_id - 5000",
        "VACUUM ANALYZE orders");
    startStandby("on");
    CompletableFuture<String> report = beginReport();

    assertThat(dba.error("CALL amaze_tune('700kB', '{\"patience\": \"2s\"}')").getMessage())
        .contains("put off", "could cancel a query on a replica");
    assertThat(Builds.indexes(dba)).containsExactly("bloated", "bloated_ccold INVALID");
    endReport(report);

    dba.run("CALL amaze_verify()");
    assertThat(Builds.indexes(dba)).containsExactly("bloated");
    assertThat(Builds.bytes(dba)).isLessThanOrEqualTo(700 * 1024);
  }

  /** Until amaze has looked at the standby, and that has sent a report more. */
  private void awaitWaiting() throws InterruptedException {
    String looking =
        "SELECT FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND query LIKE '%AS snapshot_xmin%'";
    Await.until(20, () -> !dba.rows(looking).isEmpty());
    Thread.sleep(1500);
  }

  /** It has the table's indexes locked, and runs until {@link #endReport}. */
  private CompletableFuture<String> beginReport() throws InterruptedException {
    awaitReplay();
    cluster.shell("rm -f " + folder + "/enough");
    CompletableFuture<String> report =
        Builds.inBackground(
            () ->
                onStandby(
                    "DO 'BEGIN PERFORM max(id) FROM orders; WHILE pg_stat_file(''enough'', true) IS NULL LOOP PERFORM pg_sleep(0.05); END LOOP; END'"));
    Await.until(
        10,
        () ->
            !onStandby("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                .equals("0"));
    return report;
  }

  private void endReport(CompletableFuture<String> report) {
    cluster.shell("touch " + folder + "/enough");
    assertThat(report.join()).isEmpty();
  }

  private String onStandby(String sql) {
    return cluster.shell(
        "psql -XAt -h " + folder + " -d " + dba.database() + " -c \"" + sql + "\"");
  }

  /** It cancels a query that is in the way at once. */
  private void startStandby(String feedback) throws InterruptedException {
    cluster.shell(
        ("pg_ctl -D %1$s -l %1$s/log -o '-k %1$s -c hot_standby_feedback=%2$s"
                + " -c wal_receiver_status_interval=1 -c max_standby_streaming_delay=0' start")
            .formatted(folder, feedback));
    String ready = feedback.equals("on") ? "backend_xmin" : "replay_lsn";
    Await.until(
        10,
        () ->
            !dba.rows("SELECT FROM pg_stat_replication WHERE " + ready + " IS NOT NULL").isEmpty());
    awaitReplay();
  }

  private void awaitReplay() throws InterruptedException {
    String position = dba.value("SELECT pg_current_wal_flush_lsn()");
    String replayed = "SELECT FROM pg_stat_replication WHERE replay_lsn >= '" + position + "'";
    Await.until(20, () -> !dba.rows(replayed).isEmpty());
  }

  private void stopStandby() {
    cluster.shell("pg_ctl -D " + folder + " -m immediate stop || true");
  }
}
