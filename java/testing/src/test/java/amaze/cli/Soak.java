package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A server under load, and what must hold on it after any fault. */
final class Soak implements AutoCloseable {
  static final int WORKER_SLOTS = 8;

  /** pgbench writes to these, so they and amaze's builds meet. */
  private static final String TRANSACTION =
      """
      \\set n random(1, 5000)
      SELECT count(*) FROM pgbench_accounts WHERE abalance = :n;
      INSERT INTO logs VALUES (:n % 20, :n);
      SELECT * FROM logs WHERE code = :n;
      """;

  private static final String LOGS =
      """
      CREATE TABLE logs (day int, code int) PARTITION BY RANGE (day);
      CREATE TABLE logs_old PARTITION OF logs FOR VALUES FROM (0) TO (10);
      CREATE TABLE logs_new PARTITION OF logs FOR VALUES FROM (10) TO (20);
      INSERT INTO logs SELECT g % 20, g FROM generate_series(1, 30000) g;
      ANALYZE
      """;

  private final Cluster cluster =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          "max_worker_processes=" + WORKER_SLOTS,
          "max_logical_replication_workers=0",
          "max_parallel_workers=0");
  private final SmallDisk disk = new SmallDisk(cluster);
  private final List<String> storedRuns = new CopyOnWriteArrayList<>();
  private Client dba;
  private Pgbench pgbench;
  private final String runToTry;
  private String runToApply;
  private int crashes;
  private long transactions;

  /** All but pgbench's own rows lie on the small disk: amaze's history and indexes too. */
  Soak() throws IOException {
    dba = Client.ofEmptyDatabase(cluster);
    dba.run(
        "CREATE TABLESPACE small LOCATION '" + disk.folder() + "'",
        "SET default_tablespace = small");
    dba.createExtension();
    cluster.shell("pgbench -i -q " + dba.database());
    dba.run(
        "RESET default_tablespace",
        LOGS,
        Events.TABLE,
        "ALTER DATABASE " + dba.database() + " SET default_tablespace = small");
    dba.column(
            "SELECT oid::regclass FROM pg_class WHERE relnamespace = 'amaze'::regnamespace AND relkind = 'r'")
        .forEach(table -> dba.run("ALTER TABLE " + table + " SET TABLESPACE small"));
    runToTry = Builds.runOf(dba, Events.INDEX);
    renewOrders();
    pgbench = new Pgbench(cluster, dba.database(), TRANSACTION);
  }

  Cluster cluster() {
    return cluster;
  }

  SmallDisk disk() {
    return disk;
  }

  Client dba() {
    return dba;
  }

  String runToApply() {
    return runToApply;
  }

  /** A run whose index serves a lookup and traps another statement. */
  String runToTry() {
    return runToTry;
  }

  long trialsBegun() {
    return Long.parseLong(dba.value("SELECT count(*) FROM amaze.journal WHERE action = 'try'"));
  }

  /**
   * An index is hidden exactly while amaze.indexes says so, the trapped statement never gets it,
   * and the next call ends the trial. Says whether one was left to end.
   */
  boolean assertTrialsAccountedFor() {
    assertThat(
            dba.column(
                "SELECT index_name FROM amaze.hidden_indexes WHERE queryid IS NULL AND build_id NOT IN"
                    + " (SELECT build_id FROM amaze.builds WHERE state <> 'gone' AND trial IN ('pending', 'rejected'))"))
        .as("hidden indexes that nobody knows of")
        .isEmpty();
    assertOnlyProvedIndexesServeEvents();
    String pending = "SELECT FROM amaze.indexes WHERE trial = 'pending'";
    if (dba.rows(pending).isEmpty()) {
      return false;
    }
    dba.run("CALL amaze_verify()");
    assertThat(dba.rows(pending)).isEmpty();
    assertThat(dba.rows("SELECT FROM amaze.hidden_indexes WHERE queryid IS NULL")).isEmpty();
    assertOnlyProvedIndexesServeEvents();
    return true;
  }

  private void assertOnlyProvedIndexesServeEvents() {
    assertThat(Events.blocks(dba, Events.TRAPPED)).isLessThan(Events.SLOW_BLOCKS);
    String plan = dba.value("EXPLAIN (FORMAT JSON) " + Events.LOOKUP.replace("%d", "7"));
    List<String> proved = dba.column("SELECT index_name FROM amaze.indexes WHERE trial = 'proved'");
    assertThat(Pattern.compile("amaze_\\w+").matcher(plan).results().map(MatchResult::group))
        .allMatch(proved::contains);
    assertThat(plan.contains("amaze_at")).isEqualTo(proved.contains("amaze_at"));
  }

  /** A run whose caller has been told its id. */
  void remember(String run) {
    storedRuns.add(run);
  }

  /** The table that faults may lock, alter and drop, since pgbench does not need it. */
  void renewOrders() {
    dba.run("DROP TABLE IF EXISTS orders", Client.ORDERS);
    runToApply =
        Builds.runOf(
            dba,
            "amaze_a ON pgbench_accounts (abalance)",
            "amaze_b ON orders (customer_id)",
            "amaze_c ON logs (code)");
    remember(runToApply);
  }

  /** Kills a backend, which restarts the server. */
  void crash() throws IOException, InterruptedException {
    assertThat(pgbench.complaints()).isEmpty();
    transactions += pgbench.transactions();
    crashes++;
    cluster.shell("kill -9 " + dba.value("SELECT pg_backend_pid()"));
    Await.until(30, () -> !pgbench.isAlive());
    pgbench.close();
    dba.close();
    dba = Await.recovery(60, dba);
    pgbench = new Pgbench(cluster, dba.database(), TRANSACTION);
  }

  /** Nothing is left running, nobody else has noticed, and no run is lost or stored in part. */
  void assertUnharmed() throws IOException, InterruptedException {
    Await.until(
        20,
        () ->
            dba.rows("SELECT FROM pg_stat_activity WHERE application_name = 'amaze sidecar'")
                    .isEmpty()
                && cluster.processes("amaze worker").isEmpty()
                && sidecars().isEmpty());
    assertThat(pgbench.complaints()).isEmpty();
    assertThat(pgbench.isAlive()).isTrue();
    assertThat(Builds.indexes(dba)).noneMatch(index -> index.endsWith("INVALID"));
    assertThat(
            cluster
                .log()
                .lines()
                .filter(line -> line.contains("terminating any other active server processes")))
        .hasSize(crashes);
    assertThat(dba.column("SELECT run_id FROM amaze.runs")).containsAll(storedRuns);
    assertThat(
            dba.column(
                "SELECT run_id FROM amaze.runs r WHERE size_bytes > 0 AND command <> 'evaluate' AND NOT (r.run_id IN (SELECT run_id FROM amaze.run_indexes)"
                    + " AND r.run_id IN (SELECT run_id FROM amaze.run_statements) AND r.run_id IN (SELECT run_id FROM amaze.run_steps))"))
        .as("runs without their details")
        .isEmpty();
  }

  /**
   * Their ids. An orphan is no longer below the postmaster, but still runs this test's own Java.
   */
  List<Long> sidecars() {
    String java = QuickJava.ENVIRONMENT.get("JAVA_HOME");
    return ProcessHandle.allProcesses()
        .filter(
            process ->
                process
                    .info()
                    .commandLine()
                    .filter(line -> line.contains("sidecar.Sidecar") && line.contains(java))
                    .isPresent())
        .map(ProcessHandle::pid)
        .toList();
  }

  /**
   * Reverts all by amaze's own account, which must leave no index. Then amaze may build them again.
   */
  void startAfresh() {
    for (String run : dba.column("SELECT DISTINCT run_id FROM amaze.indexes")) {
      dba.run("CALL amaze_revert(" + run + ")");
    }
    assertThat(Builds.indexes(dba)).isEmpty();
    assertThat(dba.rows("TABLE amaze.indexes")).isEmpty();
    dba.run("DELETE FROM amaze.builds", "DELETE FROM amaze.nights");
    dba.repeat(10, "SELECT * FROM orders WHERE customer_id = %d");
    dba.repeat(3, "SELECT count(*) FROM pgbench_accounts WHERE abalance = %d");
    dba.repeat(3, Events.LOOKUP);
    dba.run(Events.TRAPPED);
  }

  long transactions() throws IOException {
    return transactions + pgbench.transactions();
  }

  @Override
  public void close() throws IOException {
    try (cluster;
        disk) {
      pgbench.close();
      dba.close();
    }
  }
}
