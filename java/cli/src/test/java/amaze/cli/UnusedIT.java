package amaze.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Resources;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

@OnEveryHost
class UnusedIT {
  private static final String MARKED =
      "SELECT relname FROM pg_class WHERE relname ~ '^(invalid|duplicate|redundant|unused)_'";

  @Test
  void listsWhatCanGoAndNothingElse() throws InterruptedException {
    try (Client dba = Client.withAmaze(Resources.text(UnusedIT.class, "unused.sql"))) {
      dba.error("CREATE UNIQUE INDEX CONCURRENTLY invalid_build ON repeated (a)");
      scan(dba, "SELECT * FROM latest WHERE b = 1", "latest_b_idx");

      List<Map<String, String>> rows = dba.rows("SELECT * FROM amaze_unused()");
      List<String> messages = dba.messages();

      assertThat(rows)
          .allSatisfy(row -> assertThat(row.get("index_name")).startsWith(row.get("kind") + "_"))
          .allSatisfy(row -> assertThat(row.get("ddl")).hasLineCount(1))
          .extracting(row -> row.get("index_name"))
          .containsExactlyInAnyOrderElementsOf(dba.column(MARKED));
      Map<String, Map<String, String>> named =
          rows.stream().collect(toMap(row -> row.get("index_name"), row -> row));
      assertThat(named.get("redundant_\"Ä"))
          .containsEntry("ddl", "DROP INDEX CONCURRENTLY \"Sales.EU\".\"redundant_\"\"Ä\";")
          .containsEntry("table_name", "\"Sales.EU\".\"Order\"")
          .containsEntry("covered_by", "wide");
      assertThat(named.get("unused_parent"))
          .containsEntry("ddl", "DROP INDEX public.unused_parent;")
          .containsEntry("size_bytes", "16384")
          .containsEntry(
              "definition", "CREATE INDEX unused_parent ON public.events USING btree (a);");
      assertThat(named.get("unused_parent").get("reason")).contains("2 partitions", "blocks");
      assertThat(named.get("unused_lower").get("reason")).contains("statistics of its expression");
      assertThat(String.join("\n", messages))
          .contains(
              "usable on some partitions: public.half_done ",
              "refusing duplicate values: public.still_enforced ",
              "foreign key: public.supports_key, public.supports_key_in_part ",
              rows.size() + " indexes of ",
              "Replicas keep their own counters")
          .containsPattern("counters.* cover (about |at most )?the last \\d+ m?s");

      rows.forEach(row -> dba.run(row.get("ddl")));
      assertThat(dba.column(MARKED)).isEmpty();
    }
  }

  @Test
  void leavesOutWhatIsBeingBuiltLockedOrNotTheCallersToRead() throws InterruptedException {
    try (Client dba =
            Client.withAmaze(
                "CREATE TABLE busy (a int); CREATE TABLE open (a int); CREATE TABLE secret (a int)",
                "CREATE TABLE locked (a int); CREATE TABLE skipped (a int)",
                "CREATE INDEX ON open (a); CREATE INDEX ON secret (a)",
                "CREATE INDEX ON locked (a); CREATE INDEX ON skipped (a)");
        Client holder = dba.as("postgres");
        Client builder = dba.as("postgres")) {
      String role = "analyst_" + dba.database();
      dba.run(
          "CREATE ROLE " + role + " LOGIN",
          "GRANT EXECUTE ON FUNCTION amaze_unused TO " + role,
          "GRANT SELECT ON busy, open, locked, skipped TO " + role);
      holder.run("BEGIN", "INSERT INTO busy VALUES (1)", "LOCK locked");
      CompletableFuture<Void> build =
          CompletableFuture.runAsync(
              () -> builder.run("CREATE INDEX CONCURRENTLY rising ON busy (a)"));
      Await.until(10, () -> dba.value("SELECT to_regclass('rising')") != null);

      try (Client analyst = dba.as(role)) {
        assertThat(
                analyst.column(
                    "SELECT index_name FROM amaze_unused('{\"skip_tables\": [\"skipped\"]}')"))
            .containsExactly("open_a_idx");
        assertThat(String.join("\n", analyst.messages()))
            .contains("under way on the table: public.rising", "public.locked, because of a lock")
            .doesNotContain("secret");
      } finally {
        holder.run("ROLLBACK");
        build.join();
      }
    }
  }

  @Test
  void knowsAnIndexThatIsYoungerThanTheCounters() throws InterruptedException {
    try (Client dba =
        Client.withAmaze(
            "CREATE TABLE t AS SELECT 1 AS a, 2 AS b",
            "CREATE INDEX old ON t (a)",
            "SELECT pg_stat_reset()",
            "SELECT pg_sleep(0.2)",
            "ANALYZE t",
            "CREATE INDEX young ON t (b)")) {
      Await.until(
          10, () -> dba.value("SELECT pg_stat_get_last_analyze_time('t'::regclass)") != null);

      assertThat(dba.column("SELECT reason FROM amaze_unused() ORDER BY index_name"))
          .satisfiesExactly(
              old -> assertThat(old).contains("no scan on this server in the last"),
              young -> assertThat(young).contains("younger than the counters"));
      assertThat(dba.rows("SELECT * FROM amaze_unused('{\"min_age\": \"1 day\"}')")).isEmpty();
      assertThat(dba.messages().get(0)).contains("less than min_age: public.old, public.young");
    }
  }

  /** A session reports its scans when it ends, if not before. */
  private static void scan(Client dba, String query, String index) throws InterruptedException {
    try (Client application = dba.as("postgres")) {
      application.run("SET enable_seqscan = off", query);
    }
    Await.until(
        10, () -> !dba.value("SELECT pg_stat_get_numscans('" + index + "'::regclass)").equals("0"));
  }
}
