package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A night says what it could not see, and goes on where an earlier one could not. */
class TuningStatusIT {
  private static final String NIGHT = "CALL amaze_tune('1GB')";
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String OUTCOME = "SELECT outcome FROM amaze.status";

  @AutoClose private final Client dba = Client.withPromptCounters(Client.ORDERS);

  @Test
  void isBlindWithNoStatementsOrWithMostTimeInsideAFunction() {
    dba.run(NIGHT);
    assertThat(dba.value(OUTCOME)).isEqualTo("blind");

    dba.run(
        "CREATE FUNCTION busy() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.5); RETURN (SELECT count(*) FROM orders); END'");
    dba.run(
        "SELECT * FROM orders WHERE id = 1",
        "SET " + Repeatable.ELAPSED_TIME,
        "SELECT busy()",
        NIGHT);

    assertThat(dba.messages())
        .anyMatch(message -> message.startsWith("WARNING: this tuning run is blind"));
    assertThat(dba.column(OUTCOME + " WHERE planned_pct < 50")).containsExactly("blind");
  }

  @Test
  void readsAsRunningOnlyWhileItLives() throws InterruptedException {
    dba.repeat(10, BY_CUSTOMER);
    try (Client reader = dba.as("postgres");
        Client monitor = dba.as("postgres")) {
      reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      CompletableFuture<Outcome> night =
          CompletableFuture.supplyAsync(
              () -> Cluster.shared().amaze(dba.database(), "tune", "--budget", "1GB"));
      Await.until(60, () -> Builds.indexes(monitor).toString().contains("INVALID"));
      assertThat(monitor.value(OUTCOME)).isEqualTo("running");

      monitor.run(
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'amaze'");

      assertThat(night.join().exitCode()).isNotZero();
      assertThat(monitor.value(OUTCOME)).isEqualTo("interrupted");
    }
    dba.run("CALL amaze_verify()");
    assertThat(dba.column("SELECT outcome FROM amaze.nights")).containsExactly("interrupted");
  }

  @Test
  void isBlindWithMostTimeInAProcedureAndFailedWithoutStatistics() {
    dba.run(
        "CREATE PROCEDURE busy(note text) LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.3); END'",
        "CALL busy('SECRET')",
        "SELECT * FROM orders WHERE id = 1",
        NIGHT);
    assertThat(dba.column(OUTCOME + " WHERE planned_pct < 50")).containsExactly("blind");
    assertThat(dba.column("SELECT query FROM amaze.run_statements")).contains("CALL busy($1)");

    dba.run("ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track = none");
    assertThat(dba.error(NIGHT).getMessage()).contains("not recording");
    assertThat(dba.value(OUTCOME)).isEqualTo("failed");
  }

  @Test
  void isBlindWhenTheStatisticsHaveBeenResetBeforeIt() {
    dba.repeat(5, "SELECT * FROM orders WHERE id = %d");
    dba.run(NIGHT);
    assertThat(dba.value(OUTCOME)).isEqualTo("done");

    dba.run(
        "UPDATE amaze.traffic_periods SET ended_at = ended_at - interval '1 day', began_at = began_at - interval '1 day'");
    dba.resetStatistics();
    dba.run(NIGHT);

    assertThat(dba.value(OUTCOME)).isEqualTo("blind");
  }

  @Test
  void isBlindForARoleThatMayNotReadMostStatements() {
    String role = "owner_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "ALTER TABLE orders OWNER TO " + role,
        "GRANT EXECUTE ON PROCEDURE amaze_tune TO " + role);
    dba.repeat(30, BY_CUSTOMER);
    try (Client owner = dba.as(role)) {
      owner.run("SELECT * FROM orders WHERE id = 1", NIGHT);
      assertThat(owner.messages())
          .anyMatch(message -> message.contains("blind, because it may not read"));
    }
    assertThat(dba.column(OUTCOME + " WHERE planned_pct < 10")).containsExactly("blind");
  }

  @Test
  void worksWithLineBreaksAndBackslashesInNames() {
    String table = "\"odd\\ \"\"one\n\".\"sales\r\n2024\"";
    String column = "\"a\tb\\0041\"";
    dba.run(
        "CREATE SCHEMA \"odd\\ \"\"one\n\"",
        "CREATE TABLE " + table + " AS SELECT id AS " + column + ", note FROM orders",
        "ANALYZE");
    dba.resetStatistics();
    dba.repeat(10, "SELECT * FROM " + table + " WHERE " + column + " = %d");
    dba.repeat(10, BY_CUSTOMER);

    dba.run(NIGHT);
    assertThat(dba.value("SELECT outcome || ' ' || indexes FROM amaze.status")).isEqualTo("done 2");

    dba.run(
        "DROP INDEX "
            + dba.value(
                "SELECT index_oid::oid::regclass FROM amaze.builds WHERE table_name LIKE 'U&%'"),
        NIGHT);
    assertThat(dba.column("SELECT fate FROM amaze.builds WHERE state = 'gone'"))
        .containsExactly("vanished");
  }

  @Test
  void attachesAndDropsBesideAutovacuumOnOnePartition() throws InterruptedException {
    try (Cluster cluster = new Cluster("autovacuum_naptime=1s", "deadlock_timeout=300ms");
        Client owner = Client.ofEmptyDatabase(cluster)) {
      owner.run(
          "CREATE EXTENSION amaze CASCADE",
          "CREATE TABLE p (id int, a int) PARTITION BY LIST (id)",
          "CREATE TABLE p0 PARTITION OF p FOR VALUES IN (0) WITH (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)",
          "CREATE TABLE p1 PARTITION OF p FOR VALUES IN (1)",
          "INSERT INTO p SELECT g % 2, g FROM generate_series(1, 200000) g",
          "ANALYZE p",
          // Its build lasts until autovacuum has come back to the first partition.
          "CREATE FUNCTION slow(id int, a int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$BEGIN"
              + " FOR i IN 1 .. 200 LOOP EXIT WHEN a <> 1 OR current_query() NOT LIKE 'CREATE%' OR EXISTS (SELECT FROM pg_locks WHERE relation = 'public.p0'::regclass"
              + " AND mode = 'ShareUpdateExclusiveLock'); PERFORM pg_sleep(0.05); END LOOP; RETURN a; END$$");
      String run =
          owner.value(
              "SELECT run_id FROM amaze_evaluate(ARRAY['CREATE INDEX by_a ON p (id) WHERE slow(id, a) > 0'])");
      String vacuuming = "SELECT FROM pg_stat_progress_vacuum WHERE relid = 'p0'::regclass";

      owner.run("CALL amaze_apply(" + run + ", '{\"patience\": \"15s\"}')");
      assertThat(Builds.indexes(owner)).hasSize(3).contains("by_a");

      Await.until(60, () -> !owner.rows(vacuuming).isEmpty());
      owner.run("CALL amaze_revert(" + run + ", '{\"patience\": \"15s\"}')");
      assertThat(Builds.indexes(owner)).isEmpty();
    }
  }
}
