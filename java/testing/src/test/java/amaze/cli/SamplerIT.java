package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With amaze preloaded, advice rests on the values of real calls, and none of them gets out. */
class SamplerIT {
  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          "amaze.max_statements=64",
          Repeatable.FLUSH_COUNTERS,
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  private static final String JOBS =
      """
      CREATE TABLE jobs AS
      SELECT g AS id, g % 997 AS owner, CASE WHEN g % 500 = 0 THEN 'open' ELSE 'done' END::varchar(9) AS state,
             md5(g::text) AS token, repeat('x', 80) AS filler
      FROM generate_series(1, 50000) g;
      ANALYZE jobs
      """;

  @AutoClose private final Client dba = Client.ofEmptyDatabase(CLUSTER);

  @BeforeEach
  void createJobs() {
    dba.createExtension();
    dba.run(JOBS);
    dba.resetStatistics();
  }

  @Test
  void theFirstCallsAreAllSampledUntilStatisticsAreReset() {
    dba.run("SET search_path = public, pg_temp");
    dba.repeat(5, "SELECT id FROM jobs WHERE owner = %d");

    assertThat(
            dba.rows(
                "SELECT query, samples, search_paths, queryid IN (SELECT queryid FROM pg_stat_statements) AS known FROM amaze_samples()"))
        .containsExactly(
            Map.of(
                "query",
                "SELECT id FROM jobs WHERE owner = $1",
                "samples",
                "5",
                "search_paths",
                "{\"public, pg_temp\"}",
                "known",
                "t"));
    assertThat(dba.value("SELECT detail FROM amaze_check() WHERE prerequisite = 'level'"))
        .startsWith("preloaded");
    dba.run(
        "SELECT pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = 'postgres'");
    assertThat(dba.rows("SELECT FROM amaze_samples()")).hasSize(1);
    dba.resetStatistics();
    assertThat(dba.rows("SELECT FROM amaze_samples()")).isEmpty();
  }

  @Test
  void aCommonValueGetsNoIndexAndARareOneASmallOne() {
    dba.repeat(5, "SELECT min(lower(filler) || id) FROM jobs WHERE state = 'done'");
    assertThat(dba.advice("'1GB'")).isEmpty();

    dba.resetStatistics();
    dba.repeat(5, "SELECT min(lower(filler) || id) FROM jobs WHERE state = 'open'");
    assertThat(dba.rows("SELECT * FROM amaze_recommend('1GB')"))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.get("ddl")).contains("WHERE state");
              assertThat(row.get("reason")).contains("Planned with values from 5 sampled calls.");
            });
  }

  @Test
  void anIndexThatServesHalfOfTheCallsIsPromisedOnlyTheirTime() {
    dba.repeat(12, "SELECT min(lower(filler) || id) FROM jobs WHERE state = 'open'");
    dba.repeat(12, "SELECT min(lower(filler) || id) FROM jobs WHERE state = 'done'");

    assertThat(Double.parseDouble(dba.value("SELECT sum(saving_pct) FROM amaze_recommend('1GB')")))
        .isBetween(5.0, 70.0);
    assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE query LIKE '%jobs%'"))
        .containsExactly("24");
  }

  @Test
  void slowCallsAreFavouredAndTheWeightsAddUpToAllCalls() {
    dba.run("CREATE INDEX ON jobs (id)");
    double weights = 0;
    int rounds = 12;
    for (int round = 0; round < rounds; round++) {
      dba.resetStatistics();
      dba.run(
          "DO $$ BEGIN FOR i IN 1..2000 LOOP EXECUTE format('SELECT max(token) FROM jobs WHERE id < %s', CASE WHEN i % 400 = 0 THEN 50000 ELSE 20 END); END LOOP; END $$");
      List<JsonNode> calls = calls();
      assertThat(calls)
          .hasSize(32)
          .filteredOn(call -> call.get("text").asText().endsWith("50000"))
          .hasSizeGreaterThan(2);
      weights += calls.stream().mapToDouble(call -> call.get("weight").asDouble()).sum();
    }
    // One round has a standard error of about 20%.
    assertThat(weights / rounds).isCloseTo(2000, withinPercentage(30));
  }

  @Test
  void aPreparedStatementThatEndsUpGenericGetsNoIndexThatNeedsItsValue() throws SQLException {
    try (Connection driver = CLUSTER.connectWithBinding(dba.database(), "postgres");
        PreparedStatement query =
            driver.prepareStatement("SELECT id FROM jobs WHERE state = ? AND owner = ?")) {
      for (int i = 0; i < 30; i++) {
        query.setString(1, "open");
        query.setInt(2, i);
        query.execute();
      }
    }

    assertThat(calls())
        .allMatch(call -> call.at("/values/0/text").asText().equals("open"))
        .anyMatch(call -> call.get("generic").asBoolean())
        .anyMatch(call -> !call.get("generic").asBoolean());
    assertThat(dba.advice("'1GB'"))
        .singleElement()
        .asString()
        .contains("owner")
        .doesNotContain("WHERE");
  }

  @Test
  void statementsInsideFunctionsAreSeenWithTheirVariables() {
    dba.run(
        "CREATE FUNCTION held(wanted text) RETURNS text LANGUAGE plpgsql AS $$ DECLARE r record; ids int[] := '{}'; found text;"
            + " BEGIN SELECT 3 AS owner INTO r; ids := ids || 5;"
            + " SELECT min(lower(filler) || id) INTO found FROM jobs WHERE state = wanted AND owner <> r.owner AND id <> ALL (ids); RETURN found; END $$",
        "CREATE FUNCTION owned(who int) RETURNS bigint LANGUAGE sql AS $$ SELECT 1; SELECT count(*) FROM jobs WHERE owner = who $$");
    dba.repeat(4, "SELECT held('done')");
    dba.repeat(4, "SELECT owned(%d)");

    assertThat(calls())
        .flatMap(call -> call.get("values").findValuesAsText("text"))
        .contains("done", "3", "{5}", "14");
    assertThat(dba.advice("'1GB'")).containsExactly("public.jobs (owner)");
    assertThat(dba.column("SELECT calls FROM amaze_explain() WHERE skipped_because IS NULL"))
        .containsExactly("4", "4");
  }

  @Test
  void aStatementThatAlwaysTimesOutGetsItsIndexAtNight() {
    String slow =
        "SELECT (SELECT min(b.filler || b.id) FROM jobs b WHERE b.id = a.owner) FROM jobs a WHERE a.id < 2000";
    dba.run("SET statement_timeout = 150");
    for (int i = 0; i < 3; i++) {
      assertThat(dba.error(slow).getSQLState()).isEqualTo("57014");
    }
    dba.run("RESET statement_timeout");

    assertThat(dba.column("SELECT canceled FROM amaze_samples()")).containsExactly("3");
    assertThat(dba.advice("'1GB'")).contains("public.jobs (id)");
    dba.run("CALL amaze_tune('1GB')");
    assertThat(
            dba.value(
                "SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%jobs USING btree (id)%'"))
        .isEqualTo("1");
  }

  @Test
  void eachTenantsCallsArePlannedUnderItsOwnPath() {
    dba.run(
        "CREATE SCHEMA north; CREATE SCHEMA south; CREATE TABLE north.jobs AS TABLE jobs; CREATE TABLE south.jobs AS TABLE jobs; ANALYZE");
    dba.run("SET search_path = south");
    dba.repeat(3, "SELECT id FROM jobs WHERE owner = %d");
    dba.run("RESET search_path", "SELECT pg_stat_reset()");

    assertThat(dba.advice("'1GB'")).containsExactly("south.jobs (owner)");
  }

  @Test
  void onlyAValueThatAllCallsShareEntersAnIndex() {
    dba.repeat(6, "SELECT id FROM jobs WHERE id % 1000 + 12345 = %d");
    dba.repeat(6, "SELECT id FROM jobs WHERE owner + %d = 500");
    dba.run("SELECT id FROM jobs ORDER BY token = 'of one call' DESC, owner LIMIT 5");

    assertThat(dba.advice("'1GB'")).singleElement().asString().contains("12345");
  }

  @Test
  void noValueReachesTheHistoryTheReportTheLogOrAnotherRole() {
    dba.repeat(6, "SELECT id FROM jobs WHERE token = 'secret%d'");
    dba.run("PREPARE bound(text) AS SELECT id FROM jobs WHERE owner + length(filler || $1) = 3");
    dba.repeat(2, "EXECUTE bound('secret')");
    dba.run(
        "CREATE ROLE watcher LOGIN IN ROLE pg_read_all_stats, pg_read_all_data",
        "CREATE ROLE stranger LOGIN",
        "GRANT EXECUTE ON FUNCTION amaze_recommend, amaze_samples, amaze.sampled_calls TO watcher, stranger",
        "ALTER DATABASE " + dba.database() + " SET log_min_duration_statement = 0");

    try (Client watcher = dba.as("watcher");
        Client stranger = dba.as("stranger")) {
      assertThat(
              watcher.rows("SELECT * FROM amaze_recommend('1GB')").toString()
                  + watcher.allMessages())
          .contains("token")
          .doesNotContain("secret");
      assertThat(watcher.rows("SELECT * FROM amaze_samples()"))
          .hasSize(2)
          .asString()
          .doesNotContain("secret");
      assertThat(watcher.error("SELECT amaze.sampled_calls(0, 0)").getSQLState())
          .isEqualTo("42501");
      assertThat(stranger.rows("SELECT * FROM amaze_samples()")).isEmpty();
    }
    assertThat(dba.value("SELECT amaze_report(1)")).contains("token").doesNotContain("secret");
    assertThat(CLUSTER.shell("pg_dump -n amaze -e amaze " + dba.database()))
        .contains("token")
        .doesNotContain("secret");
    assertThat(CLUSTER.log()).contains("amaze_contain").doesNotContain("secret");
  }

  @Test
  void whatIsTooLongIsLeftOut() {
    dba.run("SELECT id FROM jobs WHERE filler = '" + "y".repeat(13_000) + "'");
    dba.run(
        "PREPARE wide(text, int) AS SELECT id FROM jobs WHERE token <> $1 AND owner = $2",
        "EXECUTE wide(repeat('z', 3000), 7)");

    assertThat(calls())
        .singleElement()
        .satisfies(
            call -> assertThat(call.get("values").findValuesAsText("text")).containsExactly("7"));
    assertThat(dba.advice("'1GB'")).contains("public.jobs (owner)");
  }

  @Test
  void aFloodOfSmallStatementsDoesNotPushOutAHeavyOne() {
    dba.run("CREATE TABLE small (a int)");
    dba.repeat(20, "SELECT id FROM jobs WHERE owner = %d");
    dba.run(
        "DO $$ BEGIN FOR i IN 1..400 LOOP EXECUTE 'SELECT a' || repeat(' + a', i) || ' FROM small'; END LOOP; END $$");

    assertThat(dba.column("SELECT samples FROM amaze_samples() WHERE query LIKE '%jobs%'"))
        .containsExactly("20");
    assertThat(dba.rows("SELECT FROM amaze_samples()")).hasSizeBetween(30, 64);
  }

  private List<JsonNode> calls() {
    return Json.elements(Json.parse(dba.value("SELECT amaze.sampled_calls(0, 0)")));
  }
}
