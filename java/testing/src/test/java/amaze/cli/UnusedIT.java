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
  private static final String AT_ONCE = "amaze_unused('{\"min_age\": \"1ms\"}')";
  private static final String MARKED =
      "SELECT relname FROM pg_class WHERE relname ~ '^(invalid|duplicate|redundant|unused)_'";

  @Test
  void listsWhatCanGoAndNothingElse() throws InterruptedException {
    try (Client dba = Client.withPromptCounters(Resources.text(UnusedIT.class, "unused.sql"))) {
      dba.error("CREATE UNIQUE INDEX CONCURRENTLY invalid_build ON repeated (a)");
      scan(dba, "SELECT * FROM latest WHERE b = 1", "latest_b_idx");

      List<Map<String, String>> rows = dba.rows("SELECT * FROM " + AT_ONCE);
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
            Client.withPromptCounters(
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
                    "SELECT index_name FROM amaze_unused('{\"skip_tables\": [\"skipped\"], \"min_age\": \"1ms\"}')"))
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
        Client.withPromptCounters(
            "CREATE TABLE t AS SELECT 1 AS a, 2 AS b",
            "CREATE INDEX old ON t (a)",
            "SELECT pg_stat_reset()",
            "SELECT pg_sleep(0.2)",
            "ANALYZE t",
            "CREATE INDEX young ON t (b)")) {
      Await.until(
          10, () -> dba.value("SELECT pg_stat_get_last_analyze_time('t'::regclass)") != null);

      assertThat(dba.column("SELECT reason FROM " + AT_ONCE + " ORDER BY index_name"))
          .satisfiesExactly(
              old -> assertThat(old).contains("no scan on this server in the last"),
              young -> assertThat(young).contains("younger than the counters"));
      assertThat(dba.rows("SELECT * FROM amaze_unused('{\"min_age\": \"1 day\"}')")).isEmpty();
      assertThat(dba.messages().get(0)).contains("less than min_age: public.old, public.young");
      assertThat(dba.rows("SELECT * FROM amaze_unused()")).isEmpty();
    }
  }

  @Test
  void neverReliesOnAnIndexThatAmazeMayDrop() {
    try (Client dba =
        Client.withPromptCounters(
            "CREATE TABLE parent (id int PRIMARY KEY)",
            "CREATE TABLE child (parent_id int REFERENCES parent, a int, b int, c int, d int)")) {
      Builds.apply(
          dba, "wider ON child (parent_id, b)", "twin ON child (a)", "rival ON child (d, c)");
      dba.run(
          "CREATE INDEX for_key ON child (parent_id)",
          "CREATE INDEX same ON child (a)",
          "CREATE INDEX displaced ON child (c)");
      String listed = "SELECT index_name || ' ' || kind FROM " + AT_ONCE;

      assertThat(dba.column(listed))
          .containsExactlyInAnyOrder("twin duplicate", "wider unused", "rival unused");
      assertThat(String.join("\n", dba.messages()))
          .contains("foreign key: public.for_key ", "taken its scans: public.displaced ");

      dba.run("COMMENT ON INDEX wider IS 'ours now'");
      assertThat(dba.column(listed)).contains("for_key redundant");
    }
  }

  @Test
  void tellsThePlannersProbesFromScansAndAddsNone() throws InterruptedException {
    try (Client dba =
        Client.withPromptCounters(
            "CREATE TABLE t AS SELECT g AS a, g AS b, g AS c, g AS d FROM generate_series(1, 5000) g",
            "CREATE TABLE hidden AS TABLE t",
            "CREATE FUNCTION look() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT b FROM hidden WHERE a = 9); END'",
            "CREATE INDEX probed ON t (a); CREATE INDEX for_max ON t (b)",
            "CREATE INDEX planned ON t (c); CREATE INDEX in_function ON hidden (a)",
            "ANALYZE t, hidden")) {
      dba.advice("'1GB', ARRAY['SELECT * FROM t WHERE c > 4999 AND d = 1']");
      try (Client application = dba.as("postgres")) {
        application.run(
            "SELECT sum(d) FROM t WHERE a > 2 AND b > 2",
            "SELECT max(b) FROM t",
            "SELECT sum(d), look() FROM hidden WHERE a > 2");
      }
      String scans = "SELECT pg_stat_get_numscans('%s'::regclass)";
      Await.until(10, () -> !dba.value(scans.formatted("in_function")).equals("0"));

      assertThat(dba.column("SELECT index_name || ' ' || (scans > 0) FROM " + AT_ONCE))
          .containsExactlyInAnyOrder("probed true", "planned false");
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
