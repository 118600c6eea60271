package amaze.cli;

import static amaze.cli.Hidings.usesIndex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** A redesign's drops where amaze is preloaded. */
class ProbationIT {
  private static final String BY_C = "SELECT * FROM events WHERE c = %d";
  private static final String BY_D = "SELECT * FROM events WHERE d = 7";
  private static final String STATES = "SELECT index_name || ' ' || state FROM amaze.drops";
  private static final String WEEK_LATER =
      "UPDATE amaze.drops SET due_at = due_at - interval '8 days'";

  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          Hidings.PRELOAD,
          Repeatable.FLUSH_COUNTERS,
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  @AutoClose private final Client dba = Client.ofEmptyDatabase(CLUSTER);

  @BeforeEach
  void createEvents() {
    dba.createExtension();
    dba.run(
        RedesignIT.EVENTS,
        "CREATE INDEX wide ON events (c, note)",
        "CREATE INDEX by_d ON events (d)",
        "COMMENT ON INDEX by_d IS 'monthly'");
    dba.resetStatistics();
    dba.repeat(10, BY_C);
  }

  @Test
  void hidesFirstShowsWhatIsMissedAndDropsTheRestOnlyWhenCalledAgain() {
    dba.run("CREATE INDEX by_a ON events (a)", "CREATE INDEX by_b ON events (b)");
    List<String> before = dba.column(RedesignIT.CATALOG);
    String run = dba.value("SELECT run_id FROM " + RedesignIT.REDESIGN);
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d hidden", "by_a hidden", "by_b hidden");
    assertThat(usesIndex(dba, BY_D)).isFalse();
    assertThat(dba.column("EXPLAIN " + BY_C.formatted(7)).toString()).contains("amaze_events_c");

    dba.run(BY_D, "COMMENT ON INDEX by_b IS NULL", WEEK_LATER, "CALL amaze_tune('0')");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d needed", "by_a hidden", "by_b kept");
    assertThat(usesIndex(dba, BY_D)).isTrue();

    assertThat(dba.value("SELECT to_regclass('amaze_events_c')")).isNotNull();

    // As after a crash between the two halves of DROP INDEX CONCURRENTLY.
    dba.run(
        "UPDATE amaze.drops SET state = 'dropping' WHERE index_name = 'by_a'",
        "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'by_a'::regclass");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide dropped", "by_d needed", "by_a dropped", "by_b kept");
    assertThat(dba.rows("TABLE amaze.hidings")).isEmpty();
    // If the watcher shows an index during a call, the next call restores its comment.
    assertThat(dba.value("SELECT obj_description('by_d'::regclass)")).isEqualTo("monthly");

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.column(RedesignIT.CATALOG)).isEqualTo(before);
  }

  @Test
  void inANewDatabaseAnUnreadIndexStaysHiddenUntilAQuarterlyJobHasHadItsTurn() {
    assumeTrue(
        dba.serverVersion() >= 15, "PostgreSQL 14 does not tell new counters from reset ones");
    String run = dba.value("SELECT run_id FROM amaze_redesign()");
    assertThat(dba.messages())
        .anyMatch(message -> message.contains("a monthly or quarterly job may need"));
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(
            dba.column(
                "SELECT index_name || ' ' || round(extract(epoch FROM due_at - now()) / 86400) FROM amaze.drops"))
        .containsExactlyInAnyOrder("wide 7", "by_d 100");
  }

  @Test
  void keepsAnIndexThatFailsItsTrialAndShowsOneWhoseStatementSlowsDown()
      throws InterruptedException {
    dba.run("CREATE INDEX by_a ON events (a)");
    String run = dba.value("SELECT run_id FROM " + RedesignIT.REDESIGN);
    // Statements that the run has not seen, and whose scans are not counted. The second cannot be
    // timed.
    dba.run("SET track_counts = off", BY_D);
    dba.repeat(30, "SELECT random() FROM events WHERE a = %d");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d needed", "by_a hidden");

    dba.repeat(30, "SELECT random() FROM events WHERE a = %d");
    dba.run("CALL amaze_verify()");
    assertThat(dba.column(STATES)).contains("by_a needed");
    // The watcher may have come first, and writes the journal a moment later.
    String kept = "SELECT detail FROM amaze.journal WHERE index_name = 'by_a' AND action = 'kept'";
    Await.until(60, () -> !dba.rows(kept).isEmpty());
    assertThat(dba.column(kept)).anyMatch(detail -> detail.contains("now takes"));

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.column("EXPLAIN " + BY_C.formatted(7)).toString()).contains("wide");
    assertThat(dba.value("SELECT to_regclass('amaze_events_c')")).isNull();
  }

  @Test
  void theWatcherShowsAMissedIndexWithoutAnyCallAlsoAfterARestart() throws InterruptedException {
    dba.run(
        "CREATE INDEX by_a ON events (a)",
        "CREATE FUNCTION lookup(text) RETURNS bigint LANGUAGE plpgsql AS $$ DECLARE n bigint;"
            + " BEGIN EXECUTE 'SELECT count(*) FROM ' || $1 || ' WHERE a = 7' INTO n; RETURN n; END $$");
    dba.run("CALL amaze_apply(" + dba.value("SELECT run_id FROM " + RedesignIT.REDESIGN) + ")");
    CLUSTER.restart();

    try (Client application = dba.as("postgres")) {
      application.run(BY_D);
      Await.until(60, () -> application.column(STATES).contains("by_d needed"));
      assertThat(application.column(STATES)).contains("by_a hidden", "wide hidden");
      assertThat(usesIndex(application, BY_D)).isTrue();
      Await.until(
          60,
          () -> application.value("SELECT obj_description('by_d'::regclass)").equals("monthly"));
      assertThat(CLUSTER.log()).contains("watcher of the probation", "kept by_d on public.events");

      application.run("SELECT lookup('events')");
      Await.until(60, () -> application.column(STATES).contains("by_a needed"));
      Await.until(60, () -> CLUSTER.processes("amaze watcher").isEmpty());
    }
  }

  @Test
  @DisabledIfSystemProperty(
      named = "amaze.image",
      matches = ".+",
      disabledReason = "only the container's user could reach the standby's socket")
  void theWatcherShowsAnIndexThatAReplicaMisses() throws InterruptedException {
    try (Standby standby = new Standby(CLUSTER, 5433, "")) {
      standby.follow(dba, "postgres").close();
      dba.run("SELECT amaze_replica_add('east', '" + standby.conninfo() + "')");
      dba.run("CALL amaze_apply(" + dba.value("SELECT run_id FROM " + RedesignIT.REDESIGN) + ")");
      assertThat(dba.column(STATES)).contains("by_d hidden");

      standby.traffic(dba, 1, "SELECT * FROM events WHERE d = %d");
      Await.until(60, () -> dba.column(STATES).contains("by_d needed"));
      assertThat(dba.value("SELECT detail FROM amaze.drops WHERE index_name = 'by_d'"))
          .contains("on the replica \"east\"");
      dba.run("SELECT amaze_replica_drop('east')", "DELETE FROM amaze.hidings");
    }
  }

  @Test
  void anIndexThatIsShownByHandIsNotDropped() {
    String apply =
        "CALL amaze_apply(" + dba.value("SELECT run_id FROM " + RedesignIT.REDESIGN) + ")";
    dba.run(
        apply,
        "DELETE FROM amaze.hidings WHERE build_id = (SELECT drop_id FROM amaze.drops WHERE index_name = 'by_d')",
        WEEK_LATER,
        apply);
    assertThat(dba.column(STATES)).containsExactlyInAnyOrder("wide dropped", "by_d kept");
  }
}
