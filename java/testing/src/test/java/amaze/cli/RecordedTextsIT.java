package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What amaze keeps of the texts in pg_stat_statements: no value, and one statement for a list. */
class RecordedTextsIT {
  private static final String PEOPLE =
      """
      CREATE TABLE people AS
      SELECT g AS id, g % 250 AS team, 'SECRET' || g AS mail, '{}'::jsonb AS doc FROM generate_series(1, 10000) g;
      ANALYZE people
      """;

  private static final String IN_TEAMS = "SELECT max(mail) FROM people WHERE team IN (";

  @Test
  void noValueReachesTheHistoryAndEachQueryIsStillPlanned() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      List<String> queries =
          List.of(
              "DECLARE a CURSOR WITH HOLD FOR SELECT id::numeric(9, 2), mail FROM people"
                  + " WHERE mail IN (E'\\'SECRET', U&'SECRET!0041' UESCAPE '!', $x$SECRET$x$, N'SECRET')"
                  + " AND id NOT BETWEEN -7654321 AND 7654321.5 ORDER BY 2, 1 DESC LIMIT 7654321",
              "DECLARE b CURSOR WITH HOLD FOR SELECT date_trunc('day', now()), count(*) FROM people"
                  + " WHERE doc ->> 'SECRET' = 'x' AND now() > date'2001-01-01' + interval '7654321' second GROUP BY 1",
              "SELECT mail = 'SECRET', id % 7654321 FROM people GROUP BY mail = 'SECRET', id % 7654321",
              "SELECT /* user='SECRET' */ id FROM people -- SECRET\nWHERE mail = 'SECRET1'",
              "PREPARE p(int) AS SELECT team FROM people WHERE id = $1 AND mail <> 'SECRET'; EXECUTE p(7654321)");
      queries.forEach(dba::run);
      dba.repeat(10, "SELECT id FROM people WHERE mail = 'SECRET%d'");
      dba.run(
          "SET app.token = 'SECRET'",
          "DO $$ BEGIN PERFORM 'SECRET'; END $$",
          "CREATE TEMP TABLE copied AS SELECT 'SECRET'::text",
          "SET standard_conforming_strings = off",
          "DECLARE c CURSOR WITH HOLD FOR SELECT 'a\\' SECRET \\' b'",
          "RESET standard_conforming_strings");

      List<String> shown = new ArrayList<>();
      for (String call :
          List.of(
              "SELECT * FROM amaze_workload_save('w')",
              "SELECT run_id FROM amaze_assess('1GB', options => '{\"drift\": [\"value only\"]}')",
              "CALL amaze_tune('1GB')",
              "SELECT amaze_report(1)",
              "SELECT * FROM amaze_explain()")) {
        shown.add(dba.rows(call) + " " + dba.allMessages());
      }

      assertThat(shown + history(dba)).contains("people").doesNotContain("SECRET", "7654321");
      assertThat(dba.column("SELECT skipped_because FROM amaze_explain() WHERE query ~ 'people'"))
          .hasSize(queries.size())
          .containsOnlyNulls();
    }
  }

  @Test
  void aLogLosesItsValuesAndAGivenStatementKeepsThem(@TempDir Path folder) throws IOException {
    Path log =
        Files.writeString(
            folder.resolve("server.log"),
            "2026-03-01 10:00:00 UTC [7] LOG:  duration: 9.0 ms  statement: SELECT id FROM people WHERE mail = 'SECRET5'\n"
                // As a session with standard_conforming_strings off writes it.
                + "2026-03-01 10:00:01 UTC [7] LOG:  duration: 1.0 ms  statement: SELECT 1 FROM people WHERE mail = 'O\\'B SECRET6' OR mail = 'd\\'x'\n");
    try (Client dba = Client.withAmaze(PEOPLE)) {
      Cluster.shared().amaze(dba.database(), "workload", "save", "w", "--workload", log.toString());
      dba.run("SELECT amaze_workload_add('w', 'SELECT mail FROM people WHERE id = 42')");
      Cluster.shared()
          .amaze(dba.database(), "recommend", "--budget", "1GB", "--workload", log.toString());

      assertThat(dba.advice("'1GB', workload => 'w'")).anyMatch(index -> index.endsWith("(mail)"));
      assertThat(
              dba.column(
                  "SELECT planned_as FROM amaze.run_statements WHERE skipped_because IS NULL"))
          .hasSize(3)
          .contains("SELECT mail FROM people WHERE id = 42");
      assertThat(history(dba)).doesNotContain("SECRET");
    }
  }

  @Test
  void allLengthsOfAListAreOneStatement() {
    List<IntFunction<String>> forms =
        List.of(
            n -> IN_TEAMS + list(n, "%d::int", ", ") + ")",
            n -> "SELECT 1 FROM people WHERE id = ANY (ARRAY[" + list(n, "%d", ",") + "])",
            n -> "SELECT 1 FROM people WHERE (id, team) IN (" + list(n, "(%d, -1)", ",") + ")",
            n -> "SELECT id FROM people WHERE " + list(n, "(id = %d AND team > 1)", " OR "),
            n -> list(n, "SELECT team FROM people WHERE id = %d", " UNION ALL ") + " ORDER BY 1",
            n -> "INSERT INTO people VALUES " + list(n, "(%d, NULL, 'x', DEFAULT)", ", "),
            n ->
                "UPDATE people SET team = CASE "
                    + list(n, "WHEN id = %d THEN 1", " ")
                    + " END WHERE id = 1");
    try (Client dba = Client.withAmaze(PEOPLE)) {
      forms.forEach(form -> IntStream.rangeClosed(1, 9).mapToObj(form).forEach(dba::run));
      String recorded =
          dba.value(
              "SELECT sum(total_exec_time) FROM pg_stat_statements WHERE query ~ '\\mpeople\\M'"
                  + " AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())");
      dba.run("SELECT amaze_evaluate(ARRAY['CREATE INDEX ON people (team)'])");

      assertThat(
              dba.rows(
                  "SELECT calls, skipped_because FROM amaze_explain() WHERE query ~ '\\mpeople\\M'"))
          .hasSize(forms.size())
          .allSatisfy(
              row ->
                  assertThat(row)
                      .containsEntry("calls", "9")
                      .containsEntry("skipped_because", null));
      assertThat(
              dba.value(
                  "SELECT abs(sum(total_ms) - "
                      + recorded
                      + ") < 0.1 FROM amaze_explain() WHERE query ~ '\\mpeople\\M'"))
          .isEqualTo("t");
      if (dba.serverVersion() < 18) {
        // Of similar lengths, only the one that took most time has its text kept.
        assertThat(dba.column("SELECT query FROM amaze_explain()"))
            .containsAnyOf(
                IN_TEAMS + list(4, "$%d::int", ", ") + ")",
                IN_TEAMS + list(5, "$%d::int", ", ") + ")",
                IN_TEAMS + list(6, "$%d::int", ", ") + ")");
      }
    }
  }

  @Test
  void aStatementIsVerifiedAlthoughItsListsHaveOtherLengthsInEachRun() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      lookUpTeams(dba, 2, 4);
      dba.run("CALL amaze_tune('1GB')");
      dba.resetStatistics();
      lookUpTeams(dba, 1, 1);
      dba.run("CALL amaze_verify()");

      assertThat(dba.column("SELECT verdict FROM amaze.indexes")).containsExactly("helped");
      assertThat(dba.rows("SELECT FROM amaze.traffic_statements WHERE query ~ 'people'"))
          .hasSize(1);
    }
  }

  @Test
  void textsThatExceedTheHeapAreReadAndOneThatIsTooLongIsSkipped() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      String sending = "DO $$ BEGIN FOR n IN 1 .. %d LOOP EXECUTE %s; END LOOP; END $$";
      dba.run(
          "SET pg_stat_statements.track = 'all'",
          sending.formatted(
              40,
              "'SELECT id FROM people WHERE id IN (0' || repeat(' /*' || repeat('x', 2e6::int / n) || '*/, 1', n) || ')'"),
          sending.formatted(1, "'SELECT mail /*' || repeat('x', 17e6::int) || '*/ FROM people'"),
          "RESET pg_stat_statements.track",
          "SET amaze.max_memory = '96MB'");
      try {
        dba.run("CALL amaze_tune('1GB')");

        assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE query ~ 'id IN'"))
            .containsExactly("40");
        assertThat(dba.value("SELECT query FROM amaze_explain() WHERE query ~ 'SELECT mail'"))
            .contains("it is longer than");
      } finally {
        dba.resetStatistics();
      }
    }
  }

  @Test
  void aRevertSucceedsWhereTheStatisticsCannotBeRead() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      lookUpTeams(dba, 1, 1);
      dba.run("CALL amaze_tune('1GB')");
      assertThat(dba.rows("TABLE amaze.indexes")).hasSize(1);
      dba.run("ALTER VIEW pg_stat_statements RENAME COLUMN total_exec_time TO other");

      dba.run("CALL amaze_revert(1)");

      assertThat(dba.rows("SELECT FROM pg_index WHERE indrelid = 'people'::regclass")).isEmpty();
      assertThat(dba.error("CALL amaze_verify()").getMessage()).contains("total_exec_time");
    }
  }

  /** A server of its own, since that one text keeps every other database from reading the view. */
  @Test
  void aTuningRunGoesOnWithOddRolesAndWithTextsThatTheServerCannotConvert() {
    try (Cluster cluster = new Cluster("shared_preload_libraries=pg_stat_statements");
        Client dba = Client.ofEmptyDatabase(cluster)) {
      dba.createExtension();
      dba.run(PEOPLE, "CREATE DATABASE raw TEMPLATE template0 ENCODING SQL_ASCII LOCALE 'C'");
      for (String role : List.of("\"a 'b\\u0000\"\",{\"", "gone")) {
        dba.run("CREATE ROLE " + role + " SUPERUSER", "SET ROLE " + role);
        dba.run("SELECT id AS \"\\u0000\" FROM people WHERE mail = '\\u0000'", "RESET ROLE");
      }
      lookUpTeams(dba, 2, 3);
      dba.run("CALL amaze_verify()", "DROP ROLE gone");
      try (Client raw = new Client(cluster, "raw", "postgres")) {
        raw.run(
            "SET pg_stat_statements.track = 'all'",
            "DO $$ BEGIN EXECUTE 'SELECT 1 AS x' || chr(223); END $$");
      }
      lookUpTeams(dba, 2, 3);

      dba.run("CALL amaze_tune('1GB')");

      assertThat(dba.column("SELECT ddl FROM amaze.builds")).anyMatch(ddl -> ddl.contains("(team"));
      assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE query ~ 'team IN'"))
          .singleElement()
          .satisfies(calls -> assertThat(Long.parseLong(calls)).isGreaterThan(60));
      assertThat(
              dba.value(
                  "SELECT skipped_because FROM amaze_explain() WHERE role_name = 'gone' AND query ~ 'people'"))
          .contains("does not exist");
    }
  }

  @Test
  void theNextSaveAndTheNextTuningRunNormaliseWhatAnEarlierVersionHasStored() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      String cursor = "$$DECLARE c CURSOR FOR SELECT id FROM people WHERE mail = 'SECRET1'$$";
      dba.run(
          "INSERT INTO amaze.workloads VALUES ('postgres', 'w', now(), now())",
          "INSERT INTO amaze.workload_statements (owner_name, name, digest, recorded, query, calls, total_ms, queryid, toplevel, role_name)"
              + (" VALUES ('postgres', 'w', 'd', true, "
                  + cursor
                  + ", 50, 500, 1, true, 'postgres')"),
          "INSERT INTO amaze.traffic_statements (key, toplevel, query) VALUES ('1 postgres', true, "
              + cursor
              + "),"
              + " ('2 postgres', true, '"
              + IN_TEAMS
              + "$1)'), ('3 postgres', true, '"
              + IN_TEAMS
              + "$1, $2)')",
          "INSERT INTO amaze.traffic_periods (ended_at, began_at, era, quiet, figures) SELECT now() - interval '1 day', now() - interval '2 days', 0, true,"
              + " jsonb_object_agg(g || ' postgres', '[100, 500, 2500, 100, 9000]'::jsonb) FROM generate_series(1, 3) g");

      assertThat(dba.advice("'1GB', workload => 'w'")).anyMatch(index -> index.endsWith("(mail)"));
      assertThat(dba.rows("TABLE amaze.run_statements").toString()).doesNotContain("SECRET");
      dba.run("SELECT amaze_workload_save('w')", "CALL amaze_tune('1GB')");

      assertThat(history(dba)).doesNotContain("SECRET");
      assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE query ~ 'team IN'"))
          .containsExactly("150");
    }
  }

  @Test
  void aReasonQuotesNoValueAndAnEarlierVersionsRunIsShownWithoutItsLiterals() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      String function =
          "CREATE OR REPLACE FUNCTION chosen() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN %s; END $$";
      dba.run(
          function.formatted("RETURN 1"),
          "SELECT mail FROM people WHERE id = chosen()",
          "SET standard_conforming_strings = off",
          "DECLARE c CURSOR WITH HOLD FOR SELECT id FROM people WHERE mail = 'a\\'b'",
          "RESET standard_conforming_strings",
          function.formatted("RETURN (SELECT min(mail) FROM public.people)::int"));
      dba.advice("'1GB'");

      assertThat(dba.column("SELECT skipped_because FROM amaze_explain() WHERE query ~ 'people'"))
          .containsExactlyInAnyOrder(
              "invalid input syntax for a type (SQLSTATE 22P02)",
              "the end of a string in it depends on standard_conforming_strings");

      dba.run(
          "UPDATE amaze.run_statements SET query = $$SELECT 'SECRET'$$, planned_as = $$SELECT 'SECRET'$$");
      assertThat(dba.rows("SELECT *, amaze_report(1) FROM amaze_explain(1)").toString())
          .contains("SELECT $1")
          .doesNotContain("SECRET");
    }
  }

  @Test
  void aRunThatSawOtherLengthsIsAppliedUnderTheKeyOfTheTuningRuns() {
    try (Client dba = Client.withAmaze(PEOPLE)) {
      lookUpTeams(dba, 2, 3);
      dba.run("CALL amaze_verify()");
      lookUpTeams(dba, 1, 1);
      dba.advice("'1GB'");
      dba.run("CALL amaze_apply(1)");

      assertThat(dba.column("SELECT jsonb_object_keys(gains) FROM amaze.builds"))
          .isEqualTo(dba.column("SELECT key FROM amaze.traffic_statements WHERE query ~ 'people'"));
    }
  }

  private static void lookUpTeams(Client dba, int shortest, int longest) {
    IntStream.rangeClosed(shortest, longest)
        .forEach(length -> dba.repeat(20, IN_TEAMS + list(length, "%d", ", ") + ")"));
  }

  private static String list(int length, String member, String separator) {
    return IntStream.rangeClosed(1, length).mapToObj(member::formatted).collect(joining(separator));
  }

  private static String history(Client dba) {
    return dba.column("SELECT tablename FROM pg_tables WHERE schemaname = 'amaze'").stream()
        .map(table -> dba.rows("TABLE amaze." + table).toString())
        .collect(joining("\n"));
  }
}
