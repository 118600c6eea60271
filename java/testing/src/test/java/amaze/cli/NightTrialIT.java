package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a tuning run does with the results of its trials. */
class NightTrialIT {
  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          Repeatable.FLUSH_COUNTERS,
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  @AutoClose private Client dba = Client.withAmaze(CLUSTER, Events.TABLE);

  @Test
  void aNightGivesTheBytesOfARejectedIndexToTheNextBest() {
    // The advice is planned with the caller's settings, and a trial with those of each role.
    String role = "scanner_" + dba.database();
    dba.run(
        "CREATE TABLE copies AS TABLE events",
        "ANALYZE copies",
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON copies TO " + role,
        "ALTER ROLE " + role + " SET enable_indexscan = off",
        "ALTER ROLE " + role + " SET enable_bitmapscan = off");
    for (int night = 0; night < 2; night++) {
      try (Client scanner = dba.as(role)) {
        scanner.repeat(40, "SELECT * FROM copies WHERE at = %d");
      }
      dba.repeat(5, "SELECT * FROM events WHERE at = %d");
      dba.run("CALL amaze_tune('2MB')");

      assertThat(
              dba.column("SELECT table_name || ' ' || trial FROM amaze.builds ORDER BY build_id"))
          .containsExactly("public.copies rejected", "public.events proved");
      Days.pass(dba, 1);
    }
    String rejected = "public.copies (at)";
    assertThat(dba.advice("'2MB'")).doesNotContain(rejected);
    dba.run("DELETE FROM amaze.builds WHERE trial = 'rejected'");
    assertThat(dba.advice("'2MB'")).contains(rejected);
  }

  /** So high a minimum leaves the search with nothing, and gives no prediction a say. */
  @Test
  void aNightKeepsOfAModelsIndexesOnlyWhatItsTrialProves() throws Exception {
    String role = "scanner_" + dba.database();
    dba.run(
        "CREATE TABLE copies AS TABLE events",
        "ANALYZE copies",
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON copies TO " + role,
        "ALTER ROLE " + role + " SET enable_indexscan = off",
        "ALTER ROLE " + role + " SET enable_bitmapscan = off");
    try (Client scanner = dba.as(role);
        ScriptedModel model =
            new ScriptedModel(
                ScriptedModel.once(
                    question -> ScriptedModel.picking("events (at)", "copies (at)")))) {
      scanner.repeat(10, "SELECT * FROM copies WHERE at = %d");
      dba.repeat(10, "SELECT * FROM events WHERE at = %d");
      dba.run("SET amaze.llm_url = '" + model.url() + "'");
      dba.run("CALL amaze_tune('20MB', options => '{\"min_saving_pct\": 100}')");
    }

    assertThat(dba.column("SELECT agent FROM amaze.run_steps")).containsOnlyOnce("trial");
    assertThat(dba.column("SELECT table_name || ' ' || trial FROM amaze.builds"))
        .containsExactlyInAnyOrder("public.copies rejected", "public.events proved");
  }
}
