package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The amaze command, on a server that has hypopg and pg_stat_statements but not amaze. */
class CommandIT {
  private static final String DDL =
      "CREATE INDEX CONCURRENTLY amaze_orders_customer_id ON public.orders (customer_id) WITH (fillfactor = 100);\n";

  @AutoClose private Client dba;

  @BeforeEach
  void runWorkload() {
    dba = Client.ofEmptyDatabase(Cluster.shared());
    dba.run(
        "CREATE SCHEMA \"Tools\"",
        "CREATE EXTENSION hypopg SCHEMA \"Tools\"",
        "CREATE EXTENSION pg_stat_statements",
        Client.ORDERS);
    dba.resetStatistics();
    dba.repeat(3, "SELECT * FROM orders WHERE customer_id = %d");
  }

  @Test
  void printsEachFormatWithMessagesApart() {
    Outcome sql = amaze("recommend", "--budget", "2GB", "--time-limit", "30min", "--format", "sql");
    assertThat(sql.out()).isEqualTo(DDL);
    assertThat(sql.err()).startsWith("NOTICE:  1 index of").hasLineCount(1);

    JsonNode row =
        Json.parse(amaze("recommend", "--budget", "2GB", "--format", "json").out()).get(0);
    assertThat(row.fieldNames())
        .toIterable()
        .containsExactly(
            "ddl",
            "size_bytes",
            "saving_pct",
            "regression_risk",
            "reason",
            "table_name",
            "index_name",
            "run_id",
            "hazard",
            "write_overhead_pct",
            "wal_bytes_per_day");
    assertThat(row.get("size_bytes").isIntegralNumber()).isTrue();
    assertThat(row.get("run_id").isNull()).isTrue();

    assertThat(amaze("recommend", "--budget", "2GB").out())
        .contains(" kB ", DDL, "reason: Replaces a scan");
    assertThat(amaze("candidates").out()).contains("customer_id");
    assertThat(
            amaze(
                    "evaluate",
                    "--indexes",
                    "create index on orders (customer_id)",
                    "--format",
                    "sql")
                .out())
        .isEqualTo(DDL.replace(Client.FULL_PAGES, ""));
    assertThat(amaze("check").exitCode()).isZero();

    dba.run("CREATE INDEX again ON orders (id)");
    assertThat(amaze("unused", "--format", "sql").out())
        .isEqualTo("DROP INDEX CONCURRENTLY public.again;\n");
  }

  @Test
  void readsFilesAsPeopleSaveThem(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("a.SQL"),
        "\uFEFF\\timing on\r\n-- by day\r\nSELECT * FROM orders\r\nWHERE placed = '2020-02-02'",
        StandardCharsets.UTF_16LE);
    Files.writeString(folder.resolve("b.sql"), "SELECT * FROM nowhere;");
    Files.writeString(folder.resolve("notes.txt"), "SELECT * FROM orders WHERE customer_id = 1");

    Outcome outcome =
        amaze("recommend", "--budget", "10%", "--workload", folder.toString(), "--format", "sql");

    assertThat(outcome.out()).isEqualTo(DDL.replace("customer_id", "placed"));
    assertThat(outcome.err())
        .contains(
            "skipped \"SELECT * FROM nowhere\": relation \"nowhere\" does not exist",
            "Planned 1 of 2");
  }

  @Test
  void failsWithOneErrorAndAnExitCode() {
    assertThat(amaze("recommend", "--budget", "lots"))
        .satisfies(outcome -> assertFailure(outcome, 2, "invalid budget"));
    assertThat(amaze("recommend")).satisfies(outcome -> assertFailure(outcome, 2, "--budget"));
    assertThat(amaze("recommend", "--budget", "1GB", "--workload", "/no/such.sql"))
        .satisfies(outcome -> assertFailure(outcome, 1, "no such file"));
    assertThat(amaze("check", "no_such_database"))
        .satisfies(outcome -> assertFailure(outcome, 1, "does not exist"));
    assertThat(amaze("explain"))
        .satisfies(outcome -> assertFailure(outcome, 1, "keeps no history"));

    dba.run("DROP EXTENSION hypopg");
    assertThat(amaze("recommend", "--budget", "1GB"))
        .satisfies(outcome -> assertFailure(outcome, 1, "hypopg is not installed"));
    assertThat(amaze("check").exitCode()).isEqualTo(1);
  }

  @Test
  void historyBeginsWithInitAndSurvivesTheExtensionAndADump() {
    assertThat(amaze("init").exitCode()).isZero();
    assertThat(amaze("init").err()).contains("already");
    amaze("recommend", "--budget", "2GB");
    amaze("workload", "save", "week").text();
    assertThat(amaze("steps").out()).contains("built-in", "added public.orders (customer_id)");

    dba.run("CREATE EXTENSION amaze");
    assertThat(dba.value("SELECT indexes_used FROM amaze_explain(1)"))
        .isEqualTo("{amaze_orders_customer_id}");
    assertThat(dba.value("SELECT ddl || chr(10) FROM amaze_recommend('2GB')")).isEqualTo(DDL);

    try (Client restored = Client.ofEmptyDatabase(Cluster.shared())) {
      Cluster.shared()
          .shell(
              "pg_dump "
                  + dba.database()
                  + " | psql -Xq -v ON_ERROR_STOP=1 "
                  + restored.database());

      assertThat(restored.rows("TABLE amaze.workload_statements"))
          .isNotEmpty()
          .isEqualTo(dba.rows("TABLE amaze.workload_statements"));
      assertThat(restored.rows("SELECT * FROM amaze_explain(1)"))
          .isEqualTo(dba.rows("SELECT * FROM amaze_explain(1)"));
      assertThat(restored.value("SELECT run_id FROM amaze_recommend('2GB', workload => 'week')"))
          .isEqualTo("3");
    }
    dba.run("DROP EXTENSION amaze");
    assertThat(dba.value("SELECT to_regnamespace('amaze') IS NULL")).isEqualTo("t");
  }

  @Test
  void savesFilesOnceAndStatementsEachTime(@TempDir Path folder) throws IOException {
    String query = "SELECT * FROM orders WHERE shop_id = 1";
    String file = Files.writeString(folder.resolve("a.sql"), (query + ";").repeat(2)).toString();
    assertFailure(amaze("workload", "list"), 1, "amaze init");
    amaze("init");

    amaze("workload", "save", "a,b", "--workload", file).text();
    assertThat(amaze("workload", "save", "a,b", "--workload", file).err())
        .contains("added 0 calls", "saved before");
    assertThat(
            amaze("workload", "add", "a,b", "--query", query, "--calls", "5", dba.database())
                .text())
        .containsPattern("\na,b +1 +7 +postgres ");
    assertThat(
            amaze("recommend", "--budget", "1GB", "--saved-workload", "a,b", "--format", "sql")
                .out())
        .isEqualTo(DDL.replace("customer_id", "shop_id"));

    Path export =
        Files.writeString(
            folder.resolve("export.csv"),
            "datname,queryid,query,calls,total_exec_time,rows\n"
                + dba.database()
                + ",42,SELECT * FROM orders WHERE id = $1,3,1.5,2\nelsewhere,43,TABLE t,1,1,1\n");
    assertThat(amaze("workload", "save", "a,b", "--workload", export.toString()).err())
        .contains("other databases (elsewhere)");
    assertThat(
            dba.column(
                "SELECT (queryid, calls, total_ms, rows) FROM amaze.workload_statements WHERE queryid > 0"))
        .containsExactly("(42,3,1.5,2)");

    amaze("workload", "drop", "a,b").text();
    assertThat(dba.rows("TABLE amaze.workload_statements")).isEmpty();
    assertFailure(amaze("workload"), 2, "subcommand");
  }

  @Test
  void aHistoryThatAnotherRolePreparedIsNeitherWrittenNorAdopted() {
    dba.run(
        "CREATE ROLE squatter LOGIN",
        "GRANT CREATE ON DATABASE " + dba.database() + " TO squatter");
    amaze("init", "user=squatter");

    Outcome outcome = amaze("recommend", "--budget", "2GB", "--format", "sql");

    assertThat(outcome.out()).isEqualTo(DDL);
    assertThat(outcome.err()).contains("WARNING:  this run is not kept");
    assertThat(dba.error("CREATE EXTENSION amaze").getMessage()).contains("no superuser");
  }

  @Test
  void anOrdinaryRoleLogsInWithItsPasswordFile(@TempDir Path folder) throws IOException {
    dba.run("CREATE ROLE reader LOGIN PASSWORD 'a:b' IN ROLE pg_read_all_stats, pg_read_all_data");
    Cluster.shared().allow("local all reader scram-sha-256\nhost all reader all scram-sha-256");

    Path passwords = Files.writeString(folder.resolve("pgpass"), "*:*:*:reader:a\\:b\n");
    Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
    String uri = "postgresql://reader@/" + dba.database();

    assertFailure(amaze("recommend", "--budget", "2GB", uri), 1, "wants a password");
    Outcome outcome =
        amaze("recommend", "--budget", "2GB", "--format", "sql", uri + "?passfile=" + passwords);

    assertThat(outcome.out()).isEqualTo(DDL);
    assertThat(outcome.err())
        .contains("the statements of postgres were planned with the rights of reader");
  }

  private static void assertFailure(Outcome outcome, int exitCode, String cause) {
    assertThat(outcome.err()).matches("ERROR:  .*\nHINT:  .*\n").contains(cause);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.exitCode()).isEqualTo(exitCode);
  }

  private Outcome amaze(String... arguments) {
    return Cluster.shared().amaze(dba.database(), arguments);
  }
}
