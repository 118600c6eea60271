package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * How a diagnosis bears on advice, on a tuning run and on the report, and what it shows to whom.
 */
class DiagnosedAdviceIT {
  private static final String RARE = "SELECT * FROM parcels WHERE stage = 1 AND depot = 0";
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";

  /** The statistics say that all parcels are in stage 1, where only 30 are. */
  private static Client withStaleStatistics() {
    return Client.withPromptCounters(
        """
        CREATE TABLE parcels (id int, stage int, depot int, memo text);
        INSERT INTO parcels SELECT g, 1, g % 50, md5(g::text) FROM generate_series(1, 30000) g;
        CREATE INDEX ON parcels (stage);
        ANALYZE parcels;
        UPDATE parcels SET stage = 2 WHERE id % 1000 <> 0
        """,
        "VACUUM parcels");
  }

  @Test
  void advisesAnalyzeAndNoIndexWhereThatAloneCures() {
    try (Client dba = withStaleStatistics()) {
      dba.repeat(20, RARE);
      assertThat(dba.advice("'1GB'")).isEmpty();
      assertThat(dba.messages())
          .last()
          .asString()
          .contains("because ANALYZE", "ANALYZE public.parcels;");
      dba.run("CALL amaze_tune('1GB')");
      assertThat(dba.rows("TABLE amaze.builds")).isEmpty();

      dba.run(Client.ORDERS);
      dba.resetStatistics();
      dba.repeat(20, RARE);
      dba.repeat(20, BY_CUSTOMER);
      assertThat(dba.advice("'1GB'")).containsExactly("public.orders (customer_id)");
      assertThat(dba.messages()).anyMatch(notice -> notice.contains("ANALYZE alone would cure"));
      assertThat(dba.value("SELECT amaze_report()"))
          .containsSubsequence(
              "Where the time goes",
              "stale statistics",
              "ANALYZE public.parcels;",
              "Saving against budget")
          .containsSubsequence(
              "Where the time goes", "missing index", "CREATE INDEX", "Saving against budget");

      // The same statement does get an index where no built one would serve it.
      dba.run("DROP INDEX parcels_stage_idx");
      assertThat(dba.advice("'1GB'")).anyMatch(index -> index.startsWith("public.parcels"));
    }
  }

  @Test
  void saysWhatHasKeptAnIndexFromBeingBuilt() {
    try (Client dba =
        Client.withPromptCounters(
            Client.ORDERS,
            "UPDATE orders SET note = md5(id::text)",
            "VACUUM FULL ANALYZE orders")) {
      String causes = "SELECT cause FROM amaze_diagnose() ORDER BY query";
      String stored = "SELECT diagnosis -> 0 ->> 'cause' FROM amaze.runs ORDER BY run_id DESC";
      dba.repeat(5, BY_CUSTOMER);
      assertThat(dba.column(causes)).containsExactly("missing index");
      assertThat(dba.advice("'16kB'")).isEmpty();
      assertThat(dba.value(stored)).isEqualTo("missing index (over budget)");
      assertThat(dba.column(causes)).containsExactly("missing index (over budget)");

      dba.resetStatistics();
      dba.repeat(5, "SELECT id FROM orders ORDER BY note LIMIT 3");
      dba.run("CALL amaze_tune('1GB')");
      assertThat(dba.rows("TABLE amaze.held")).isNotEmpty();
      assertThat(dba.value(stored)).isEqualTo("missing index (held)");
      assertThat(dba.column(causes)).containsExactly("missing index (held)");
      dba.value("SELECT fix FROM amaze_diagnose()").lines().forEach(dba::run);
      assertThat(dba.column("EXPLAIN SELECT id FROM orders ORDER BY note LIMIT 3").toString())
          .doesNotContain("Seq Scan");
    }
  }

  @Test
  void countsNoRowsForARoleThatMayNotReadThem() {
    try (Client dba = withStaleStatistics()) {
      dba.repeat(3, RARE);
      dba.run("CREATE ROLE diagnostician LOGIN IN ROLE pg_read_all_stats");
      try (Client watcher = dba.as("diagnostician")) {
        assertThat(watcher.error("SELECT amaze_diagnose()").getMessage())
            .contains("permission denied");
        dba.run("GRANT EXECUTE ON FUNCTION amaze_diagnose TO diagnostician");
        assertThat(watcher.column("SELECT evidence FROM amaze_diagnose()"))
            .singleElement()
            .asString()
            .doesNotContain("sample");
      }
      assertThat(dba.value("SELECT evidence FROM amaze_diagnose()"))
          .contains("on a sample 0.1% do");
      assertThat(
              dba.error("SELECT amaze_diagnose(options => '{\"max_statements\": 0}')").getMessage())
          .contains("max_statements");
    }
  }

  @Test
  void theCommandNeedsNoExtensionAndPrintsEachFixOnce() {
    try (Client dba = withStaleStatistics()) {
      dba.run(
          "DROP EXTENSION amaze",
          "CREATE ROLE onlooker LOGIN IN ROLE pg_read_all_data, pg_read_all_stats");
      dba.repeat(5, RARE);
      dba.repeat(5, "SELECT memo FROM parcels WHERE stage = 1");
      String script =
          Outcome.of(
                  List.of(
                      Cluster.ROOT + "/scripts/amaze",
                      "diagnose",
                      "--format",
                      "sql",
                      "user=onlooker dbname=" + dba.database()),
                  Cluster.shared().environment(),
                  "")
              .text();
      assertThat(script.lines().filter(line -> line.contains("% stale statistics: SELECT")))
          .hasSize(2);
      assertThat(script.lines().filter(line -> !line.startsWith("--")))
          .containsExactly("ANALYZE public.parcels;");
    }
  }
}
