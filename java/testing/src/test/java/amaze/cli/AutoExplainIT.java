package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.ingest.Read;
import amaze.ingest.Shippers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.jdbc.PreferQueryMode;

/** A real server's logs, in which auto_explain and the server's own logging see the same calls. */
class AutoExplainIT {
  private static final int CALLS = 3;

  /** Each runs the same calls, as a role of its own. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "durations", "SET log_min_duration_statement = 0",
          "as_json", "SET auto_explain.log_format = json; SET log_min_duration_statement = 0",
          "starts", "SET log_statement = 'all'",
          "starts_and_ends", "SET log_statement = 'all'; SET log_duration = on");

  private static final List<String> COUNTED =
      List.of(
          "true | SELECT simple FROM (SELECT a AS simple FROM t WHERE a = $1) s",
          "true | SELECT a AS one FROM t",
          "true | SELECT a AS two FROM t",
          "true | SELECT a AS prepared FROM t WHERE a = $1",
          "true | SELECT a AS declared FROM t",
          "true | SELECT f()",
          "false | SELECT a AS first FROM t",
          "false | SELECT count(*) AS second FROM t",
          "true | SELECT a FROM t WHERE j ->> 'key' = $1",
          "true | UPDATE t SET a = a WHERE j ->> 'key' = $1",
          "true | SELECT a AS fetched FROM t WHERE j ->> 'key' <> $1");

  @TempDir static Path folder;

  @BeforeAll
  static void record() throws Exception {
    try (Cluster cluster =
            new Cluster(
                "logging_collector=on",
                "log_destination=stderr,csvlog",
                "log_filename=server.log",
                "log_line_prefix=%m [%p] %q%u@%d ",
                "session_preload_libraries=auto_explain");
        Client dba = Client.ofEmptyDatabase(cluster)) {
      List<String> formats = new ArrayList<>(List.of("log", "csv"));
      if (dba.serverVersion() >= 15) {
        formats.add("json");
        dba.run(
            "ALTER SYSTEM SET log_destination = 'stderr,csvlog,jsonlog'",
            "SELECT pg_reload_conf()");
        Await.until(
            30, () -> cluster.shell("cat \"$PGDATA/current_logfiles\"").contains("jsonlog"));
      }
      dba.run(
          "CREATE TABLE t AS SELECT g AS a, '{\"key\": \"v\"}'::jsonb AS j FROM generate_series(1, 5) g",
          "CREATE FUNCTION f() RETURNS bigint LANGUAGE sql AS 'SELECT a AS first FROM t; SELECT count(*) AS second FROM t'");
      for (Map.Entry<String, String> setting : SETTINGS.entrySet()) {
        dba.run("CREATE ROLE " + setting.getKey() + " SUPERUSER LOGIN");
        try (Connection connection = cluster.connect(dba.database(), setting.getKey())) {
          runApplication(connection, setting.getValue());
        }
      }
      dba.run("SET log_statement = 'all'", "SET application_name = the_end");
      for (String format : formats) {
        String cat = "cat \"$PGDATA/log/server." + format + "\"";
        Await.until(30, () -> cluster.shell(cat).contains("= the_end"));
        Files.writeString(folder.resolve("server." + format), cluster.shell(cat) + "\n");
      }
    }
  }

  private static void runApplication(Connection connection, String settings) throws SQLException {
    try (Statement simple = connection.createStatement()) {
      simple.execute(
          "SET auto_explain.log_min_duration = 0; SET auto_explain.log_nested_statements = on");
      simple.execute(settings);
      simple.execute("PREPARE p (int) AS SELECT a AS prepared FROM t WHERE a = $1");
      for (int i = 0; i < CALLS; i++) {
        simple.execute("SELECT simple\nFROM (SELECT a AS simple FROM t\n  WHERE a = " + i + ") s");
        simple.execute("SELECT a AS one FROM t; SELECT a AS two FROM t");
        simple.execute("EXECUTE p (" + i + ")");
        for (String sql :
            List.of(
                "BEGIN",
                "DECLARE c CURSOR FOR SELECT a AS declared FROM t",
                "FETCH c",
                "SELECT f()",
                "COMMIT")) {
          simple.execute(sql);
        }
      }
    }
    connection
        .unwrap(BaseConnection.class)
        .getQueryExecutor()
        .setPreferQueryMode(PreferQueryMode.EXTENDED);
    runBound(connection, "SELECT a FROM t\nWHERE j ->> ? = ?", 0);
    connection.setAutoCommit(false);
    runBound(connection, "UPDATE t SET a = a WHERE j ->> ? = ?", 0);
    runBound(connection, "SELECT a AS fetched FROM t WHERE j ->> ? <> ?", 100);
    connection.commit();
  }

  private static void runBound(Connection connection, String sql, int fetchSize)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(fetchSize);
      for (int i = 0; i < CALLS; i++) {
        statement.setString(1, "key");
        statement.setString(2, "v");
        statement.execute();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"log", "csv", "json"})
  void eachCallCountsOnce(String format) {
    Read read = Read.paths(log(format));

    assertThat(read.show("role", "calls", "toplevel", "query"))
        .containsExactlyInAnyOrderElementsOf(
            SETTINGS.keySet().stream()
                .flatMap(role -> COUNTED.stream().map(row -> role + " | " + CALLS + " | " + row))
                .toList());
    assertThat(read.statements()).allMatch(each -> each.has("total_ms"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"log", "csv", "json"})
  void eachShipperGivesWhatThePlainLogGives(String format, @TempDir Path other) throws IOException {
    String log = Files.readString(log(format));
    Read plain = Read.paths(log(format));

    for (Map.Entry<String, UnaryOperator<String>> shipper : Shippers.all().entrySet()) {
      Read shipped =
          Read.paths(Files.writeString(other.resolve("shipped"), shipper.getValue().apply(log)));

      assertThat(shipped.statements())
          .as(shipper.getKey())
          .containsExactlyInAnyOrderElementsOf(plain.statements());
      assertThat(shipped.messages()).as(shipper.getKey()).isEmpty();
    }
  }

  private static Path log(String format) {
    Path log = folder.resolve("server." + format);
    assumeTrue(Files.exists(log), "jsonlog needs PostgreSQL 15");
    return log;
  }
}
