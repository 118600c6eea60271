package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A hypertable of six chunks. The first two are compressed, and three have a dropped column. */
class TimescaleIT {
  private static final String ROWS =
      "INSERT INTO readings (at, device, tag) SELECT timestamptz '2020-01-01 UTC' + g * interval '4 s', hashint4(g) %% 499, 'T' || g %% 5003"
          + " FROM generate_series(%d * 21600, %d * 21600 - 1) g";
  private static final String BY_DEVICE =
      "SELECT * FROM readings WHERE device = %d AND at >= '2020-01-03 UTC'";
  private static final String NIGHT = "CALL amaze_tune('1GB', '{\"retire_after\": \"2 days\"}')";
  private static final List<String> PAGE = DocPage.statements("timescaledb.md");

  private static Cluster cluster;
  private Client dba;

  @BeforeAll
  static void start() {
    Cluster.assumeExtension("timescaledb");
    cluster =
        new Cluster(
            "shared_preload_libraries=timescaledb,pg_stat_statements,amaze",
            "timescaledb.telemetry_level=off",
            "timescaledb.max_background_workers=0",
            "autovacuum=off",
            "max_parallel_workers_per_gather=0");
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void create() {
    dba = Client.ofEmptyDatabase(cluster);
    dba.run(
        "CREATE EXTENSION timescaledb",
        PAGE.get(0),
        "CREATE TABLE readings (junk int, at timestamptz NOT NULL, device int NOT NULL, tag text)",
        "SELECT create_hypertable('readings', 'at', chunk_time_interval => interval '1 day')",
        ROWS.formatted(0, 3),
        "ALTER TABLE readings DROP junk",
        ROWS.formatted(3, 6),
        "ALTER TABLE readings SET (timescaledb.compress, timescaledb.compress_segmentby = '')",
        "SELECT compress_chunk(chunk) FROM show_chunks('readings', timestamptz '2020-01-03 UTC') chunk",
        "ANALYZE");
    dba.resetStatistics();
  }

  @AfterEach
  void disconnect() {
    dba.close();
  }

  @Test
  void thePageLeadsToAnIndexOnEveryChunkThatHelps() {
    dba.repeat(10, BY_DEVICE);
    dba.repeat(10, "SELECT * FROM readings WHERE tag = 'T%d' AND at < '2020-01-02 UTC'");
    long before = blocks();

    List<Map<String, String>> advice = dba.rows(PAGE.get(1));
    assertThat(advice).hasSize(1);
    assertThat(advice.get(0).get("ddl"))
        .endsWith("public.readings (device) WITH (timescaledb.transaction_per_chunk);");
    assertThat(dba.column("SELECT skipped_because FROM amaze_explain() WHERE query ~ 'tag ='"))
        .containsExactly("it reads only compressed chunks, which an index does not cover");
    dba.run(PAGE.get(2));

    long size = Long.parseLong(dba.value("SELECT hypertable_index_size('amaze_readings_device')"));
    assertThat(Long.parseLong(advice.get(0).get("size_bytes")))
        .isCloseTo(size, withinPercentage(20));
    System.err.println("Blocks of a call: " + before + " before, " + blocks() + " after.");
    assertThat(blocks()).isLessThan(before / 2);
    dba.run(ROWS.formatted(6, 7));
    assertThat(onChunks()).isEqualTo(7);

    dba.run("CALL amaze_revert(1)");
    assertThat(onChunks()).isZero();
  }

  @Test
  void theDdlAndTheScriptRun() {
    dba.repeat(10, BY_DEVICE);
    dba.run(dba.value(PAGE.get(1)));
    assertThat(onChunks()).isEqualTo(6);
    dba.run("DROP INDEX amaze_readings_device");

    String script =
        cluster.amaze(dba.database(), "recommend", "--budget", "1GB", "--format", "sql").text();
    cluster.shell("psql -X -v ON_ERROR_STOP=1 " + dba.database(), script).text();
    assertThat(onChunks()).isEqualTo(6);
    dba.run("DROP INDEX amaze_readings_device");
    assertThat(onChunks()).isZero();
  }

  @Test
  void aRoleWithoutTheExtensionsHookGetsTheSameAdvice() {
    dba.run("CREATE ROLE reader LOGIN", "GRANT SELECT ON readings TO reader");
    try (Client reader = dba.as("reader")) {
      reader.repeat(10, BY_DEVICE);
    }
    assertThat(cluster.amaze(dba.database(), "recommend", "--budget", "1GB", "user=reader").text())
        .contains("public.readings (device)");
  }

  @Test
  void nightsKeepAnIndexInUseWhileChunksComeAndGo() throws InterruptedException {
    for (int night = 0; night < 4; night++) {
      Days.traffic(dba, 30, BY_DEVICE);
      dba.run(NIGHT);
      Days.pass(dba, 3);
      if (night > 0) {
        dba.run(ROWS.formatted(5 + night, 6 + night), "ANALYZE readings");
        dba.run("SELECT drop_chunks('readings', timestamptz '2020-01-0" + (2 + night) + " UTC')");
      }
    }
    assertThat(dba.column("SELECT verdict || ' ' || state FROM amaze.builds"))
        .containsExactly("helped live");

    dba.run("CREATE INDEX idle ON readings (tag)");
    assertThat(dba.rows("SELECT FROM amaze_unused('{\"min_age\": \"1 s\"}')")).isEmpty();
    assertThat(dba.column("SELECT ddl FROM amaze_redesign() WHERE action = 'drop'")).isEmpty();
    assertThat(dba.messages()).anyMatch(message -> message.contains("is a hypertable"));

    for (int night = 0; night < 3; night++) {
      Days.traffic(dba, 30, "SELECT * FROM readings WHERE tag = 'T%d'");
      dba.run(NIGHT);
      Days.pass(dba, 3);
    }
    assertThat(onChunks()).isZero();
  }

  @Test
  void aRevertNeverTakesAUsersEqualIndexFromAChunk() {
    String chunk = dba.value("SELECT max(chunk::text) FROM show_chunks('readings') chunk");
    dba.run("CREATE INDEX own ON " + chunk + " (tag varchar_ops)");
    String run = Builds.apply(dba, "ON readings (tag)");

    dba.run("CALL amaze_revert(" + run + ")");

    assertThat(dba.rows("SELECT FROM pg_class WHERE relname = 'own'")).hasSize(1);
    assertThat(dba.value("SELECT string_agg(detail, ' ') FROM amaze.journal"))
        .contains("equal index");
  }

  @Test
  void aMigrationRemovesAnIndexInItsWayFromAllChunks() {
    String function =
        "CREATE OR REPLACE FUNCTION f(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN %s; END'";
    dba.run(function.formatted("$1"));
    Builds.apply(dba, "ON readings (f(device))");
    dba.run(ROWS.formatted(6, 7));
    assertThat(onChunks()).isEqualTo(7);

    dba.run(
        "BEGIN",
        function.formatted("1 / $1"),
        "INSERT INTO readings VALUES ('2020-01-07 UTC', 0)",
        "COMMIT");

    assertThat(onChunks()).isZero();
  }

  private long blocks() {
    JsonNode plan =
        Json.parse(dba.value("EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) " + BY_DEVICE.formatted(7)))
            .get(0)
            .get("Plan");
    return plan.get("Shared Hit Blocks").asLong() + plan.get("Shared Read Blocks").asLong();
  }

  private int onChunks() {
    return dba.rows(
            "SELECT FROM pg_indexes WHERE tablename ~ '^_hyper' AND indexdef ~ '\\(device\\)'")
        .size();
  }
}
