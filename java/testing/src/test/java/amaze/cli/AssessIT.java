package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** amaze_assess, and advice that is aware of drift. */
@OnEveryHost
class AssessIT {
  private static final String HELD = "ARRAY['SELECT * FROM orders WHERE status = ''held''']";

  @Test
  void aLookupSurvivesOtherValuesButNotAnotherOperator() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      dba.repeat(10, "SELECT * FROM orders WHERE customer_id = %d ORDER BY shop_id");
      List<Map<String, String>> rows = dba.rows("SELECT * FROM amaze_assess('1GB')");
      assertThat(dba.messages())
          .last()
          .asString()
          .contains("random drift they keep", "amaze_report(1)")
          .containsPattern(
              "was found they keep at least [^,]+, and 1?\\d(\\.\\d+)?% of what new advice would save");
      assertThat(rows)
          .map(row -> row.get("drift") + ", " + row.get("search"))
          .containsExactly(
              "value only, random",
              "value only, guided",
              "column consistent, random",
              "column consistent, guided",
              "shared table, random",
              "shared table, guided");
      assertThat(number(rows.get(1), "kept_pct")).isGreaterThan(95);
      assertThat(number(rows.get(1), "iudr")).isCloseTo(0, within(0.05));
      // A filter on another column needs another index, which new advice brings.
      assertThat(number(rows.get(3), "kept_pct")).isLessThan(20);
      assertThat(number(rows.get(3), "readvised_saving_pct")).isGreaterThan(50);
      assertThat(number(rows.get(3), "iudr"))
          .isCloseTo(
              1 - number(rows.get(3), "readvised_saving_pct") / number(rows.get(3), "saving_pct"),
              within(0.011));
      assertThat(rows.get(3).get("worst_edit"))
          .contains("becomes orders.shop_id = ")
          .doesNotContain("CAST");
      assertThat(number(rows.get(5), "kept_pct")).isLessThan(20);
      assertThat(dba.rows("SELECT * FROM amaze_assess('1GB')").get(4))
          .containsEntry("edits", rows.get(4).get("edits"));
      assertThat(dba.value("SELECT amaze_report()"))
          .contains("The edits that hurt most", "orders.shop_id = ", "amaze_orders_customer_id");
    }
  }

  @Test
  void aWorkloadThatNoIndexCanServeHasNoIudr() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      for (String advisor : List.of("amaze", "extend")) {
        Map<String, String> row =
            dba.rows(
                    "SELECT * FROM amaze_assess('1GB', "
                        + HELD
                        + ", advisor => '"
                        + advisor
                        + "', options => '{\"drift\": \"value_only\"}')")
                .get(1);
        assertThat(row).containsEntry("kept_pct", "0.00").containsEntry("iudr", null);
        assertThat(row.get("note")).contains("no advice saves 10% (theta)");
        assertThat(row.get("edits")).contains("larger result", "status = 'shipped'");
      }
    }
  }

  @Test
  void saysSoWhereNothingCanDriftOrNothingIsAdvised() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      assertThat(
              dba.rows(
                      "SELECT * FROM amaze_assess('1GB', ARRAY['SELECT * FROM orders WHERE customer_id = (SELECT 5)'])")
                  .get(0))
          .containsEntry("kept_pct", null)
          .hasEntrySatisfying(
              "note", note -> assertThat(note).startsWith("Nothing that may change"));
      assertThat(dba.rows("SELECT * FROM amaze_assess('1GB', " + HELD + ", time_limit => '1 ms')"))
          .isEmpty();
      assertThat(dba.messages()).last().asString().contains("nothing was assessed");
      assertThat(dba.rows("SELECT * FROM amaze_assess('1kB', " + HELD + ")")).isEmpty();
      assertThat(dba.messages()).anyMatch(message -> message.contains("no useful index fits"));
    }
  }

  @Test
  void driftsThroughAViewAnExpressionAndAnOn() {
    try (Client dba =
        Client.withAmaze(
            Client.ORDERS,
            "CREATE VIEW sales AS SELECT id, status AS state FROM orders",
            "CREATE FUNCTION shout(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN upper($1); END'")) {
      String assess =
          "SELECT coalesce(worst_edit, note) FROM amaze_assess('1GB', ARRAY[$$%s$$], options => '{\"drift\": \"value only\"}') WHERE search = 'guided'";
      Map.of(
              "SELECT * FROM sales WHERE state = 'held'", "becomes state = 'shipped'",
              "SELECT * FROM sales s WHERE upper(s.state) = 'HELD'",
                  "becomes upper(s.state) = 'SHIPPED'",
              "SELECT * FROM orders a JOIN orders b ON a.id = b.id AND b.status = 'held'",
                  "becomes b.status = 'shipped'",
              "SELECT * FROM orders WHERE shout(status) = 'HELD'", "Nothing that may change")
          .forEach((sql, edit) -> assertThat(dba.value(assess.formatted(sql))).contains(edit));
    }
  }

  @Test
  void runsNoStatement() {
    try (Client dba = Client.withAmaze(Client.ORDERS, "CREATE SEQUENCE calls")) {
      assertThat(
              dba.column(
                  "SELECT worst_edit FROM amaze_assess('1GB', ARRAY['DELETE FROM orders WHERE customer_id = 7 RETURNING nextval(''calls'')'],"
                      + " options => '{\"drift\": \"shared table\"}')"))
          .last()
          .asString()
          .contains("DELETE FROM orders");
      assertThat(dba.value("SELECT count(*) || ' ' || bool_or(is_called) FROM orders, calls"))
          .isEqualTo("50000 false");
    }
  }

  @Test
  void showsNoValueThatWasDrawnWithAnotherRolesRights() {
    try (Client dba = Client.withAmaze(Client.ORDERS)) {
      String role = "watcher_" + dba.database();
      dba.run(
          "CREATE ROLE " + role + " LOGIN IN ROLE pg_read_all_stats",
          "GRANT SELECT ON orders TO " + role,
          "GRANT EXECUTE ON FUNCTION amaze_assess TO " + role);
      dba.repeat(5, "SELECT * FROM orders WHERE customer_id = %d");
      try (Client watcher = dba.as(role)) {
        assertThat(
                watcher
                    .column(
                        "SELECT edits FROM amaze_assess('1GB', options => '{\"drift\": \"shared table\"}')")
                    .get(1))
            .contains("\"after\": null", "\"before\": null")
            .doesNotContain("\"after\": \"", "\"before\": \"");
      }
    }
  }

  @Test
  void refusesWhatItCannotDo() {
    try (Client dba = Client.withAmaze()) {
      Map.of(
              "amaze_assess('1GB', options => '{\"drift\": \"wild\"}')", "unknown drift \"wild\"",
              "amaze_assess('1GB', options => '{\"drift\": []}')",
                  "the option drift is an empty list",
              "amaze_assess('1GB', options => '{\"epsilon\": 0}')", "invalid epsilon 0",
              "amaze_assess('1GB', options => '{\"theta\": 10}')", "invalid theta 10",
              "amaze_assess('1GB', advisor => 'llmidxadvis')", "asks no language model",
              "amaze_recommend('1GB', advisor => 'drop', options => '{\"drift_aware\": true}')",
                  "is for the advisor amaze")
          .forEach(
              (call, message) ->
                  assertThat(dba.error("SELECT " + call).getMessage()).contains(message));
    }
  }

  @Test
  void adviceThatIsAwareOfDriftServesOtherValuesToo() {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE jobs AS SELECT g AS id, 'queue ' || g % 60 AS queue, g % 4999 AS due, repeat('n', 60) AS body FROM generate_series(1, 60000) g",
            "ANALYZE jobs")) {
      String queries = "ARRAY['SELECT * FROM jobs WHERE queue = ''queue 7'' AND due < 3']";
      String assess =
          "SELECT * FROM amaze_assess('1GB', "
              + queries
              + ", options => '{\"drift\": \"value only\", \"drift_aware\": %s}')";
      List<Map<String, String>> plain = dba.rows(assess.formatted(false));
      List<Map<String, String>> aware = dba.rows(assess.formatted(true));
      assertThat(number(aware.get(0), "saving_pct"))
          .isGreaterThan(number(plain.get(0), "saving_pct") - 2);
      assertThat(dba.messages())
          .anyMatch(message -> message.contains("this set was chosen for drift"));
      assertThat(number(aware.get(1), "kept_pct"))
          .isGreaterThan(number(plain.get(1), "kept_pct") + 10);
    }
  }

  private static double number(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }
}
