package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import amaze.text.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks that a write to a parent table runs on its children. */
class ForeignKeysIT {
  private static final String SCHEMA = Resources.sql(ForeignKeysIT.class, "foreign-keys.sql");
  private static final String DELETE = "DELETE FROM accounts WHERE id = %d";
  private static final String[] INDEXES = {
    "public.lines (invoice_id",
    "public.\"Notes */\" (\"accountId\"",
    "public.visits (account_id",
    "public.seats (account_id",
    "public.audits (account_id",
    "public.coupons (code"
  };

  @ParameterizedTest
  @ValueSource(strings = {"top", "all"})
  void indexesEveryChildThatADeleteScansAndCountsItsTimeOnce(String track) {
    try (Client dba = Client.withAmaze(SCHEMA)) {
      dba.run("SET pg_stat_statements.track = '" + track + "'");
      dba.repeat(4, DELETE);
      dba.run("RESET pg_stat_statements.track");
      String measured =
          dba.value(
              "SELECT sum(total_exec_time) FROM pg_stat_statements, pg_database d"
                  + " WHERE d.oid = dbid AND datname = current_database() AND toplevel AND query ~ 'accounts|audits'");

      assertThat(firstKeys(dba.advice("'2GB'"))).containsExactlyInAnyOrder(INDEXES);

      Map<String, String> totals =
          dba.rows(
                  "SELECT sum(total_ms) AS ms, sum(time_pct) FILTER (WHERE query LIKE 'DELETE FROM accounts%') AS own"
                      + " FROM amaze_explain() WHERE query ~ 'accounts|invoices' AND skipped_because IS NULL")
              .get(0);
      assertThat(Double.parseDouble(totals.get("ms")))
          .isCloseTo(Double.parseDouble(measured), within(0.5));
      assertThat(Double.parseDouble(totals.get("own"))).isLessThan(50);
      assertThat(dba.rows("SELECT FROM amaze_explain() WHERE skipped_because ~ 'a unique key'"))
          .hasSize(track.equals("all") ? 1 : 0);
      assertThat(dba.rows("SELECT query, calls FROM amaze_explain() WHERE query ~ 'visits|audits'"))
          .containsExactlyInAnyOrder(
              check("visits_account_id_fkey", "SELECT 1 FROM public.visits"),
              check("audits_account_id_fkey", "SELECT 1 FROM ONLY public.audits"));
    }
  }

  @Test
  void countsAnUpdateOnlyWhereItChangesTheKey() {
    try (Client dba = Client.withAmaze(SCHEMA)) {
      dba.repeat(4, "UPDATE accounts SET id = %d, name = 'saved' WHERE id = %d");
      dba.repeat(4, "UPDATE accounts SET code = 'new%d' WHERE id = %d");

      assertThat(firstKeys(dba.advice("'2GB'"))).containsExactly("public.coupons (code");
      assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE query LIKE '/* foreign key%'"))
          .containsExactly("4");
      assertThat(dba.value("SELECT reason FROM amaze_recommend('2GB')")).contains("foreign key");
    }
  }

  @Test
  void tellsACallerOnlyAboutTheChildrenThatItMayRead() {
    try (Client dba = Client.withAmaze(SCHEMA)) {
      String analyst = "analyst_" + dba.database();
      dba.run(
          "CREATE ROLE " + analyst + " LOGIN",
          "GRANT EXECUTE ON FUNCTION amaze_recommend, amaze_explain TO " + analyst,
          "GRANT SELECT ON accounts, lines, audits TO " + analyst);
      try (Client caller = dba.as(analyst)) {
        assertThat(firstKeys(caller.advice("'2GB', ARRAY['DELETE FROM accounts WHERE id = 5']")))
            .containsExactlyInAnyOrder("public.lines (invoice_id", "public.audits (account_id");

        assertThat(caller.rows("SELECT * FROM amaze_explain() WHERE query LIKE '/* foreign key%'"))
            .hasSize(INDEXES.length)
            .allMatch(row -> row.get("planned_as") == null)
            .extracting(row -> row.get("skipped_because"))
            .contains("you may not read public.coupons");
      }
    }
  }

  @Test
  void servesTheCommandAsARoleThatMayOnlyRead() {
    try (Client dba = Client.withAmaze(SCHEMA)) {
      String reader = "reader_" + dba.database();
      dba.run("CREATE ROLE " + reader + " LOGIN IN ROLE pg_read_all_data, pg_read_all_stats");
      dba.repeat(4, DELETE);

      String advice =
          Cluster.shared()
              .amaze(dba.database(), "recommend", "--budget=2GB", "--format=sql", "user=" + reader)
              .text();

      assertThat(
              firstKeys(
                  advice
                      .lines()
                      .filter(line -> line.startsWith("CREATE") && !line.matches(".*_\\d+ ON .*"))
                      .map(ddl -> ddl.replaceFirst(".*? ON (ONLY )?", ""))
                      .toList()))
          .containsExactlyInAnyOrder(INDEXES);
    }
  }

  private static Map<String, String> check(String key, String start) {
    return Map.of(
        "query",
        "/* foreign key %s, for each key deleted or changed in public.accounts */ %s WHERE $1 = account_id FOR KEY SHARE"
            .formatted(key, start),
        "calls",
        "4");
  }

  private static List<String> firstKeys(List<String> advice) {
    return advice.stream()
        .map(index -> index.replaceFirst(" USING \\w+", "").replaceFirst("[,)].*", ""))
        .toList();
  }
}
