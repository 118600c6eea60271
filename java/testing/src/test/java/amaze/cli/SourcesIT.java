package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.ingest.Read;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;

/** Workloads from the logs and the export that a real server has written. */
class SourcesIT {
  private static final String BOUND = "SELECT * FROM orders\nWHERE customer_id = ? AND note <> ?";

  @TempDir static Path folder;
  @AutoClose private static Cluster cluster;
  private static String database;

  @BeforeAll
  static void record() throws Exception {
    cluster =
        new Cluster(
            "logging_collector=on",
            "log_destination=stderr,csvlog",
            "log_filename=server.log",
            "log_line_prefix=%t [%p]: [%l-1] user=%u,db=%d,app=%a ",
            "log_parameter_max_length=20",
            "session_preload_libraries=auto_explain");
    boolean json;
    try (Client dba = Client.ofEmptyDatabase(cluster)) {
      database = dba.database();
      json = dba.serverVersion() >= 15;
      if (json) {
        dba.run(
            "ALTER SYSTEM SET log_destination = 'stderr,csvlog,jsonlog'",
            "SELECT pg_reload_conf()");
        Await.until(
            30, () -> cluster.shell("cat \"$PGDATA/current_logfiles\"").contains("jsonlog"));
      }
      dba.run("CREATE EXTENSION hypopg", "CREATE EXTENSION pg_stat_statements");
      dba.run("CREATE SCHEMA shop", "SET search_path = shop", Client.ORDERS);
      dba.resetStatistics();
      runApplication(dba);
    }
    try (Client other = new Client(cluster, "postgres", "postgres")) {
      other.run("CREATE TABLE orders (shop_id int)", "SET log_min_duration_statement = 0");
      other.run("SELECT * FROM orders WHERE shop_id = 1", "SET application_name = the_end");
    }
    for (String format : json ? List.of("log", "csv", "json") : List.of("log", "csv")) {
      String cat = "cat \"$PGDATA/log/server." + format + "\"";
      Await.until(30, () -> cluster.shell(cat).contains("= the_end"));
      Files.writeString(folder.resolve("server." + format), cluster.shell(cat) + "\n");
    }
  }

  private static void runApplication(Client dba) throws SQLException {
    dba.run("SET log_min_duration_statement = 0", "SET auto_explain.log_min_duration = 0");
    dba.run("SET search_path = shop");
    dba.repeat(3, "SELECT count(*) FROM orders WHERE placed = date '2020-01-01' + %d");
    dba.run("PREPARE one (int) AS SELECT note FROM orders WHERE id = $1", "EXECUTE one (5)");

    try (Connection connection = cluster.connect(database, "postgres")) {
      connection.createStatement().execute("SET log_statement = 'all'; SET log_duration = on");
      connection.createStatement().execute("SET search_path = shop");
      connection
          .unwrap(BaseConnection.class)
          .getQueryExecutor()
          .setPreferQueryMode(PreferQueryMode.EXTENDED);
      try (PreparedStatement statement = connection.prepareStatement(BOUND)) {
        for (int i = 0; i < 8; i++) {
          statement.setInt(1, 42);
          statement.setString(2, i == 3 ? "it's\n\"new\"" : "long".repeat(9));
          statement.execute();
        }
      }
    }
    dba.run("SET log_statement = 'all'");
    dba.error("SELECT 1 / (id - 9) FROM orders WHERE shop_id = 9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"log", "csv", "json"})
  void everyFormatTellsTheSame(String format) {
    Path log = folder.resolve("server." + format);
    assumeTrue(Files.exists(log), "jsonlog needs PostgreSQL 15");

    Read read = Read.paths(log);

    assertThat(read.show("database", "search_path", "calls", "query"))
        .containsExactlyInAnyOrder(
            database + " | shop | 8 | SELECT * FROM orders WHERE customer_id = $1 AND note <> $2",
            database + " | shop | 3 | SELECT count(*) FROM orders WHERE placed = date $1 + $2",
            database + " | shop | 1 | SELECT note FROM orders WHERE id = $1",
            "postgres |  | 1 | SELECT * FROM orders WHERE shop_id = $1");
    assertThat(read.show("example"))
        .contains("SELECT * FROM orders WHERE customer_id = '42' AND note <> 'it''s\n\"new\"'")
        .anyMatch(example -> example.matches("SELECT note FROM orders WHERE id = '?5'?"));
    assertThat(read.statements())
        .allMatch(each -> each.path("total_ms").asDouble() > 0)
        .isEqualTo(Read.paths(folder.resolve("server.log")).statements());
    assertThat(read.messages()).containsExactly("left out 1 statement that failed");
  }

  @Test
  void advisesFromAZippedLogForTheConnectedDatabase(@TempDir Path other) throws IOException {
    Path zipped = other.resolve("server.log.1.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      Files.copy(folder.resolve("server.log"), out);
    }

    assertAdvice(zipped);
  }

  @Test
  void advisesFromAnExport(@TempDir Path other) throws IOException {
    String query = "SELECT * FROM pg_stat_statements WHERE query ~ $$^SELECT.*orders$$";
    String export = cluster.shell("psql --csv -d " + database + " -c '" + query + "'");

    assertAdvice(Files.writeString(other.resolve("top.csv"), export));
  }

  private static void assertAdvice(Path workload) {
    Outcome outcome =
        cluster.amaze(
            database, "recommend", "--budget=1GB", "--format=sql", "--workload=" + workload);

    assertThat(outcome.text())
        .contains("ON shop.orders (customer_id", "ON shop.orders (placed")
        .doesNotContain("shop_id");
    assertThat(outcome.err()).contains("100% of workload time");
  }
}
