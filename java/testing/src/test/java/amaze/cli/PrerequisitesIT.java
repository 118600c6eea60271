package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.postgresql.util.ServerErrorMessage;

/** Each missing prerequisite is one error with a hint, and one row of amaze_check(). */
class PrerequisitesIT {
  @Test
  void allIsWell() {
    try (Client dba = Client.withAmaze().useSidecarProcess()) {
      assertThat(dba.column("SELECT prerequisite FROM amaze_check() WHERE ok AND fix IS NULL"))
          .contains(
              "worker slot",
              "java",
              "login",
              "hypopg",
              "pg_stat_statements preloaded",
              "history",
              "model");
      assertThat(dba.rows("SELECT * FROM amaze_check() WHERE NOT ok")).isEmpty();
    }
  }

  @Test
  void noJava() {
    try (Client dba = Client.withAmaze("SET amaze.java = '/no/such/java'")) {
      assertMissing(dba, "java", "could not start Java", "default-jre-headless");
      dba.run("SET amaze.java = 'false'");
      assertMissing(dba, "java", "ended with exit code 1", "Java 17");
    }
  }

  @Test
  void tooLittleMemory() {
    try (Client dba = Client.withAmaze("SET amaze.max_memory = '1MB'")) {
      assertMissing(dba, "sidecar", "heap of 1 MB", "amaze.max_memory");
    }
  }

  @Test
  void statisticsOutOfDate() {
    try (Client dba = Client.ofEmptyDatabase(Cluster.shared())) {
      dba.run(
          "CREATE EXTENSION pg_stat_statements VERSION '1.7'", "CREATE EXTENSION amaze CASCADE");
      assertMissing(
          dba,
          "pg_stat_statements version",
          "out of date",
          "ALTER EXTENSION pg_stat_statements UPDATE");
    }
  }

  @Test
  void statisticsNotPreloadedAndThenALoginRefused() throws IOException {
    try (Cluster cluster = new Cluster("shared_preload_libraries=");
        Client dba = Client.ofEmptyDatabase(cluster).useSidecarProcess()) {
      dba.run(
          "CREATE EXTENSION amaze CASCADE",
          Client.ORDERS,
          "CREATE ROLE helper SUPERUSER LOGIN",
          "CREATE ROLE plain LOGIN");
      assertMissing(
          dba, "pg_stat_statements preloaded", "not preloaded", "shared_preload_libraries");
      String given = "'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1']";
      assertThat(dba.advice(given)).hasSize(1);

      cluster.allow("local all postgres reject");

      assertMissing(dba, "login", "could not log in as \"postgres\"", "amaze.conninfo");
      dba.run("SET amaze.conninfo = 'user=plain'");
      assertMissing(dba, "login", "no superuser", "amaze.conninfo");
      dba.run("SET amaze.conninfo = 'user=helper dbname=ignored'");
      assertThat(dba.advice(given)).hasSize(1);
    }
  }

  @Test
  void noWorkerSlot() {
    try (Cluster cluster = new Cluster("max_worker_processes=0");
        Client dba = Client.ofEmptyDatabase(cluster)) {
      dba.run("CREATE EXTENSION amaze CASCADE");
      assertMissing(dba, "worker slot", "no background worker slot", "max_worker_processes");
    }
  }

  private static void assertMissing(Client dba, String prerequisite, String cause, String fix) {
    ServerErrorMessage error = dba.error("SELECT amaze_recommend('2GB')");
    assertThat(error.getMessage()).contains(cause);
    assertThat(error.getHint()).contains(fix);

    List<Map<String, String>> rows = dba.rows("SELECT * FROM amaze_check()");
    assertThat(rows)
        .anySatisfy(
            row ->
                assertThat(row).containsEntry("prerequisite", "hypopg").containsEntry("ok", "t"));
    assertThat(rows)
        .anySatisfy(
            row -> {
              assertThat(row).containsEntry("prerequisite", prerequisite).containsEntry("ok", "f");
              assertThat(row.get("fix")).contains(fix);
            });
  }
}
