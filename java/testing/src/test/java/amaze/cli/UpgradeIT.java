package amaze.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Resources;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * From version 0.3.0 to this one. The folder release-0.3.0 holds that release's install scripts,
 * and rows that it wrote itself, from pg_dump --data-only --column-inserts.
 */
class UpgradeIT {
  private static final String INSTALL = "CREATE EXTENSION amaze CASCADE";
  private static final String INSTALL_RELEASE = "CREATE EXTENSION amaze VERSION '0.3.0' CASCADE";
  private static final String UPDATE = "ALTER EXTENSION amaze UPDATE";
  private static final String INTERFACE =
      "SELECT format('%s(%s) %s %s', oid::regproc, pg_get_function_arguments(oid), pg_get_function_result(oid), proacl)"
          + " FROM pg_proc WHERE proname LIKE 'amaze\\_%'";
  private static final String NOT_DUMPED =
      "SELECT relname FROM pg_class c, pg_extension e WHERE extname = 'amaze' AND relkind IN ('r', 'S')"
          + " AND relnamespace = 'amaze'::regnamespace AND c.oid <> ALL (extconfig)";
  private static final String TABLES =
      "SELECT oid::regclass FROM pg_class WHERE relnamespace = 'amaze'::regnamespace AND relkind = 'r'";

  private static final LocalDate ROWS_WRITTEN = LocalDate.of(2026, 12, 31);

  private static List<String> installed;

  @BeforeAll
  static void offerTheRelease() {
    Cluster.shared().addExtensionScript("amaze--0.3.0.sql", ofRelease("extension.sql"));
    installed = catalogAfter("install");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "old install, update",
        "old init, install",
        "init, install",
        "old init, old install, update",
        "init, old install, update"
      })
  void everyWayToTheExtensionGivesTheSameCatalog(String steps) {
    assertThat(catalogAfter(steps))
        .anyMatch(fact -> fact.startsWith("function CREATE OR REPLACE FUNCTION public.amaze_check"))
        .containsExactlyInAnyOrderElementsOf(installed);
  }

  @Test
  void aMigratedHistoryHasTheSameCatalogAsANewOne() {
    assertThat(catalogAfter("old init, init"))
        .anyMatch(fact -> fact.startsWith("view amaze.held"))
        .containsExactlyInAnyOrderElementsOf(catalogAfter("init"));
  }

  @Test
  void keepsTheHistoryTheInterfaceAndWhatWasBuiltOnThem() {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      String role = "analyst_" + dba.database();
      dba.run(
          INSTALL_RELEASE,
          Client.ORDERS,
          ofRelease("rows.sql"),
          "CREATE ROLE " + role,
          "GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO " + role,
          "CREATE VIEW advice AS SELECT * FROM amaze_recommend('1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1'])",
          "CREATE VIEW last_night AS SELECT * FROM amaze.status",
          "GRANT SELECT ON amaze.status TO " + role,
          "CREATE VIEW health AS SELECT * FROM amaze_check()");
      // The new library serves the old functions until the DBA gets round to the update.
      List<Map<String, String>> explained = dba.rows("SELECT * FROM amaze_explain(1)");
      List<String> functions = dba.column(INTERFACE);
      dba.run(
          "SELECT * FROM advice", "SELECT amaze_report(1)", "SELECT * FROM amaze_workload_list()");
      assertThat(dba.messages()).noneMatch(message -> message.startsWith("WARNING"));
      Map<String, List<Map<String, String>>> history = history(dba);

      assertThat(Cluster.shared().amaze(dba.database(), "init").err())
          .contains("ALTER EXTENSION amaze UPDATE");

      dba.run(UPDATE);

      assertThat(
              dba.value(
                  "SELECT installed_version = default_version FROM pg_available_extensions WHERE name = 'amaze'"))
          .isEqualTo("t");
      assertThat(dba.column(INTERFACE)).containsAll(functions);
      assertThat(dba.value("SELECT has_table_privilege('" + role + "', 'amaze.status', 'SELECT')"))
          .isEqualTo("t");
      assertKept(history, dba);
      assertThat(dba.value("SELECT amaze_report(1)")).contains("Saving against budget");
      assertThat(dba.rows("SELECT * FROM amaze_explain(1)")).isNotEmpty().isEqualTo(explained);
      assertThat(dba.rows("SELECT * FROM health WHERE NOT ok")).isEmpty();
      assertThat(dba.column("SELECT run_id FROM advice"))
          .containsExactly(Integer.toString(history.get("amaze.runs").size() + 1));
      assertThat(dba.value("SELECT calls FROM amaze_workload_add('w', 'TABLE orders', 3)"))
          .isEqualTo("3");
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @Test
  void theHistoryOfTheCommandWorksUntilInitMigratesIt() {
    try (Client dba = withHistoryOfRelease()) {
      Outcome explained = Cluster.shared().amaze(dba.database(), "explain", "--run-id", "1");
      assertThat(explained.text()).contains("SELECT");

      assertThat(Cluster.shared().amaze(dba.database(), "init").err()).contains("up to date");

      assertThat(Cluster.shared().amaze(dba.database(), "explain", "--run-id", "1"))
          .isEqualTo(explained);
      dba.run(INSTALL);
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @Test
  void theExtensionAdoptsAndMigratesTheHistoryOfTheCommand() {
    try (Client dba = withHistoryOfRelease()) {
      Map<String, List<Map<String, String>>> history = history(dba);

      dba.run(INSTALL);

      assertKept(history, dba);
      assertThat(dba.value("SELECT revision FROM amaze.history_format")).isEqualTo("4");
      assertThat(dba.column(NOT_DUMPED)).isEmpty();
    }
  }

  @Test
  void aDumpOfTheReleaseRestoresIntoThisVersion() {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared());
        Client restored = Client.ofEmptyDatabase(Cluster.shared())) {
      dba.run(INSTALL_RELEASE, ofRelease("rows.sql"));

      Cluster.shared()
          .shell(
              "pg_dump -Fc %s | pg_restore --exit-on-error -d %s"
                  .formatted(dba.database(), restored.database()));

      assertThat(restored.value("SELECT revision FROM amaze.history_format")).isEqualTo("4");
      assertKept(history(dba), restored);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "dump", "command"})
  void whatTheLastReleaseBuiltIsKeptAndExamined(String way) {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      if (way.equals("command")) {
        dba.run("CREATE EXTENSION hypopg", "CREATE EXTENSION pg_stat_statements");
        dba.run(ofRelease("init.sql"));
      } else {
        dba.run(way.equals("update") ? INSTALL_RELEASE : INSTALL);
      }
      dba.run(Client.ORDERS, ofRelease("rows.sql"));
      String savings =
          "SELECT run_id, role_name, built_at, indexes, reverted, predicted_pct, verified_pct FROM amaze.savings ORDER BY 1";
      List<Map<String, String>> saved = dba.rows(savings);
      if (way.equals("update")) {
        assertThat(dba.error("CALL amaze_tune('1GB')").getHint())
            .contains("ALTER EXTENSION amaze UPDATE");
        dba.run(UPDATE);
      }
      assertThat(dba.rows(savings)).isNotEmpty().isEqualTo(saved);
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

  private static List<String> catalogAfter(String steps) {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      for (String step : steps.split(", ", -1)) {
        switch (step) {
          case "install" -> dba.run(INSTALL);
          case "update" -> dba.run(UPDATE);
          case "init" -> Cluster.shared().amaze(dba.database(), "init").text();
          case "old install" -> dba.run(INSTALL_RELEASE);
          case "old init" -> dba.run(ofRelease("init.sql"));
          default -> throw new IllegalArgumentException(step);
        }
      }
      return dba.column(Resources.text(UpgradeIT.class, "catalog.sql"));
    }
  }

  private static Client withHistoryOfRelease() {
    Client dba = Client.ofEmptyDatabase(Cluster.shared());
    dba.run(ofRelease("init.sql"), ofRelease("rows.sql"));
    return dba;
  }

  /** As if it were written yesterday, since a tuning run forgets and retires what is old. */
  private static String ofRelease(String file) {
    long age = ChronoUnit.DAYS.between(ROWS_WRITTEN, LocalDate.now(ZoneOffset.UTC)) - 1;
    return Pattern.compile("(?<=')\\d{4}-\\d\\d-\\d\\d(?= )")
        .matcher(Resources.text(UpgradeIT.class, "release-0.3.0/" + file))
        .replaceAll(day -> LocalDate.parse(day.group()).plusDays(age).toString());
  }

  private static void assertKept(Map<String, List<Map<String, String>>> history, Client dba) {
    Map<String, List<Map<String, String>>> after = history(dba);
    assertThat(history.get("amaze.run_steps")).isNotEmpty();
    history.forEach(
        (table, rows) ->
            assertThat(after.get(table))
                .as(table)
                .zipSatisfy(rows, (now, then) -> assertThat(now).containsAllEntriesOf(then)));
  }

  private static Map<String, List<Map<String, String>>> history(Client dba) {
    return dba.column(TABLES).stream()
        .collect(
            toMap(
                table -> table, table -> dba.rows("SELECT * FROM " + table + " ORDER BY 1, 2, 3")));
  }
}
