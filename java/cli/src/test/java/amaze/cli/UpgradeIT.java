package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * ALTER EXTENSION amaze UPDATE, from each earlier version. The resource history-VERSION.sql holds
 * rows that the release itself wrote, from pg_dump --data-only --column-inserts.
 */
class UpgradeIT {
  private static final String INTERFACE =
      "SELECT format('%s(%s) %s %s', oid::regproc, pg_get_function_arguments(oid), pg_get_function_result(oid), proacl)"
          + " FROM pg_proc WHERE proname LIKE 'amaze\\_%'";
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

      dba.run("ALTER EXTENSION amaze UPDATE");

      assertThat(
              dba.value(
                  "SELECT installed_version = default_version FROM pg_available_extensions WHERE name = 'amaze'"))
          .isEqualTo("t");
      assertThat(dba.column(INTERFACE)).containsAll(functions);
      List<List<Map<String, String>>> after = history(dba);
      for (int table = 0; table < TABLES.size(); table++) {
        assertThat(after.get(table))
            .zipSatisfy(
                history.get(table), (now, then) -> assertThat(now).containsAllEntriesOf(then));
      }
      assertThat(dba.rows("SELECT * FROM amaze_explain(1)")).isNotEmpty().isEqualTo(explained);
      assertThat(dba.rows("SELECT * FROM health WHERE NOT ok")).isEmpty();
      assertThat(dba.column("SELECT run_id FROM advice"))
          .containsExactly(Integer.toString(history.get(0).size() + 1));
    }
  }

  private static List<List<Map<String, String>>> history(Client dba) {
    return TABLES.stream()
        .map(table -> dba.rows("SELECT * FROM amaze." + table + " ORDER BY 1, 2"))
        .toList();
  }
}
