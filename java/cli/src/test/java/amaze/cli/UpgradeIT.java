package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.history.History;
import amaze.text.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * ALTER EXTENSION amaze UPDATE, from each earlier version. The resource history-VERSION.sql holds
 * rows that the release itself wrote, from pg_dump --data-only --column-inserts.
 */
class UpgradeIT {
  private static final String INTERFACE =
      "SELECT format('%s(%s) %s %s', oid::regproc, pg_get_function_arguments(oid), pg_get_function_result(oid), proacl)"
          + " FROM pg_proc WHERE proname LIKE 'amaze\\_%'";
  private static final String NOT_DUMPED =
      "SELECT relname FROM pg_class c, pg_extension e WHERE extname = 'amaze' AND relkind = 'r'"
          + " AND relnamespace = 'amaze'::regnamespace AND c.oid <> ALL (extconfig)";
  private static final List<String> TABLES =
      List.of("runs", "run_indexes", "run_statements", "run_steps");

  static List<String> earlierVersions() {
    try (Client admin = new Client(Cluster.shared(), "postgres", "postgres")) {
      return admin.column(
          "SELECT version FROM pg_available_extension_versions JOIN pg_available_extensions USING (name)"
              + " WHERE name = 'amaze' AND version <> default_version");
    }
  }

  @ParameterizedTest
  @MethodSource("earlierVersions")
  void keepsTheHistoryTheInterfaceAndWhatWasBuiltOnThem(String version) {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      String role = "analyst_" + dba.database();
      dba.run(
          "CREATE EXTENSION amaze VERSION '" + version + "' CASCADE",
          Client.ORDERS,
          Resources.text(UpgradeIT.class, "history-" + version + ".sql"),
          "CREATE ROLE " + role,
          "GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO " + role,
          "CREATE VIEW advice AS SELECT * FROM amaze_recommend('1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1'])",
          "CREATE VIEW health AS SELECT * FROM amaze_check()");
      // The new library serves the old functions until the DBA gets round to the update.
      List<Map<String, String>> explained = dba.rows("SELECT * FROM amaze_explain(1)");
      List<String> functions = dba.column(INTERFACE);
      List<List<Map<String, String>>> history = history(dba);
      assertThat(history).noneMatch(List::isEmpty);

      assertThat(Cluster.shared().amaze(dba.database(), "init").err())
          .contains("ALTER EXTENSION amaze UPDATE");

      dba.run("ALTER EXTENSION amaze UPDATE");

      assertThat(
              dba.value(
                  "SELECT installed_version = default_version FROM pg_available_extensions WHERE name = 'amaze'"))
          .isEqualTo("t");
      assertThat(dba.column(INTERFACE)).containsAll(functions);
      assertKept(history, dba);
      assertThat(dba.value("SELECT amaze_report(1)")).contains("Saving against budget");
      assertThat(dba.rows("SELECT * FROM amaze_explain(1)")).isNotEmpty().isEqualTo(explained);
      assertThat(dba.rows("SELECT * FROM health WHERE NOT ok")).isEmpty();
      assertThat(dba.column("SELECT run_id FROM advice"))
          .containsExactly(Integer.toString(history.get(0).size() + 1));
      assertThat(dba.value("SELECT calls FROM amaze_workload_add('w', 'TABLE orders', 3)"))
          .isEqualTo("3");
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @Test
  void aHistoryOfTheFirstFormatWorksUntilInitMigratesIt() {
    try (Client dba = withFirstFormat()) {
      Outcome explained = Cluster.shared().amaze(dba.database(), "explain");
      assertThat(explained.text()).contains("TABLE missing");
      assertThat(Cluster.shared().amaze(dba.database(), "workload", "list").err())
          .contains("has format 1", "amaze init");

      assertThat(Cluster.shared().amaze(dba.database(), "init").err()).contains("up to date");

      assertThat(Cluster.shared().amaze(dba.database(), "explain")).isEqualTo(explained);
      dba.run("CREATE EXTENSION amaze CASCADE");
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @Test
  void theExtensionAdoptsAndMigratesTheFirstFormat() {
    try (Client dba = withFirstFormat()) {
      List<List<Map<String, String>>> history = history(dba);

      dba.run("CREATE EXTENSION amaze CASCADE");

      assertKept(history, dba);
      assertThat(dba.value("SELECT revision FROM amaze.history_format")).isEqualTo("4");
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "dump", "command"})
  void whatTheLastReleaseBuiltIsKeptAndExamined(String way) {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      if (way.equals("command")) {
        dba.run("CREATE EXTENSION hypopg", "CREATE EXTENSION pg_stat_statements");
        Stream.of(1, 2, 3)
            .forEach(
                format -> dba.run(Resources.text(History.class, "history-" + format + ".sql")));
      } else {
        dba.run(
            "CREATE EXTENSION amaze "
                + (way.equals("update") ? "VERSION '0.3.0' " : "")
                + "CASCADE");
      }
      dba.run(Client.ORDERS, Resources.text(UpgradeIT.class, "history-0.3.0.sql"));
      List<Map<String, String>> saved = dba.rows("SELECT * FROM amaze.savings ORDER BY 1");
      if (way.equals("update")) {
        assertThat(dba.error("CALL amaze_tune('1GB')").getHint())
            .contains("ALTER EXTENSION amaze UPDATE");
        dba.run("ALTER EXTENSION amaze UPDATE");
      }
      assertThat(dba.rows("SELECT * FROM amaze.savings ORDER BY 1")).isNotEmpty().isEqualTo(saved);
      List<String> built = Builds.indexes(dba);

      Cluster.shared().amaze(dba.database(), "tune", "--budget", "1GB").text();

      assertThat(Builds.indexes(dba)).hasSize(4).isEqualTo(built);
      assertThat(dba.column("SELECT index_name FROM amaze.held WHERE built"))
          .containsExactlyInAnyOrder("amaze_visits_url", "amaze_visits_digits_phone");
      assertThat(dba.column("SELECT detail FROM amaze.journal WHERE action = 'failed'"))
          .singleElement()
          .asString()
          .contains("invalid input syntax")
          .doesNotContain("SECRET");

      Cluster.shared()
          .amaze(
              dba.database(),
              "apply",
              "--run-id",
              "3",
              "--options",
              "{\"indexes\": [\"amaze_visits_url\"]}")
          .text();
      dba.run(
          "CREATE OR REPLACE FUNCTION digits(t text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN t; END'");
      Cluster.shared().amaze(dba.database(), "tune", "--budget", "1GB").text();

      assertThat(dba.rows("SELECT FROM amaze.held WHERE built")).isEmpty();
      assertThat(Builds.indexes(dba))
          .containsExactly("amaze_visits_id", "amaze_visits_url", "by_hand");
    }
  }

  /** As "amaze init" of version 0.1.0 left it, after two runs. */
  private static Client withFirstFormat() {
    Client dba = Client.ofEmptyDatabase(Cluster.shared());
    dba.run(
        Resources.text(History.class, "history-1.sql"),
        Resources.text(UpgradeIT.class, "history-0.1.0.sql"));
    return dba;
  }

  private static void assertKept(List<List<Map<String, String>>> history, Client dba) {
    List<List<Map<String, String>>> after = history(dba);
    for (int table = 0; table < TABLES.size(); table++) {
      assertThat(after.get(table))
          .zipSatisfy(
              history.get(table), (now, then) -> assertThat(now).containsAllEntriesOf(then));
    }
  }

  private static List<List<Map<String, String>>> history(Client dba) {
    return TABLES.stream()
        .map(table -> dba.rows("SELECT * FROM amaze." + table + " ORDER BY 1, 2"))
        .toList();
  }
}
