package amaze.cli;

import static amaze.cli.Hidings.usesIndex;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A redesign's drops where amaze is preloaded. */
class ProbationIT {
  private static final String BY_C = "SELECT * FROM events WHERE c = %d";
  private static final String BY_D = "SELECT * FROM events WHERE d = 7";
  private static final String STATES = "SELECT index_name || ' ' || state FROM amaze.drops";
  private static final String WEEK_LATER =
      "UPDATE amaze.drops SET due_at = due_at - interval '8 days'";

  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(Hidings.PRELOAD, "autovacuum=off", "max_parallel_workers_per_gather=0");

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
    String run = dba.value("SELECT run_id FROM amaze_redesign()");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d hidden", "by_a hidden", "by_b hidden");
    assertThat(usesIndex(dba, BY_D)).isFalse();
    assertThat(dba.column("EXPLAIN " + BY_C.formatted(7)).toString()).contains("amaze_events_c");

    dba.run(BY_D, "COMMENT ON INDEX by_b IS NULL", WEEK_LATER, "CALL amaze_tune('0')");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d needed", "by_a hidden", "by_b kept");
    assertThat(usesIndex(dba, BY_D)).isTrue();
    assertThat(dba.value("SELECT obj_description('by_d'::regclass)")).isEqualTo("monthly");
    assertThat(dba.value("SELECT to_regclass('amaze_events_c')")).isNotNull();

    // As after a crash between the two halves of DROP INDEX CONCURRENTLY.
    dba.run(
        "UPDATE amaze.drops SET state = 'dropping' WHERE index_name = 'by_a'",
        "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'by_a'::regclass");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide dropped", "by_d needed", "by_a dropped", "by_b kept");
    assertThat(dba.rows("TABLE amaze.hidings")).isEmpty();

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.column(RedesignIT.CATALOG)).isEqualTo(before);
  }

  @Test
  void keepsAnIndexThatFailsItsTrialAndShowsOneWhoseStatementSlowsDown() {
    dba.run("CREATE INDEX by_a ON events (a)");
    String run = dba.value("SELECT run_id FROM amaze_redesign()");
    // Statements that the run has not seen, and whose scans are not counted. The second cannot be
    // timed.
    dba.run("SET track_counts = off", BY_D);
    dba.repeat(30, "SELECT random() FROM events WHERE a = %d");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(dba.column(STATES))
        .containsExactlyInAnyOrder("wide hidden", "by_d needed", "by_a hidden");

    dba.repeat(30, "SELECT random() FROM events WHERE a = %d");
    dba.run("CALL amaze_verify()");
    assertThat(dba.messages())
        .anyMatch(message -> message.matches("WARNING: kept by_a .* now takes .*"));

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.column("EXPLAIN " + BY_C.formatted(7)).toString()).contains("wide");
    assertThat(dba.value("SELECT to_regclass('amaze_events_c')")).isNull();
  }
}
