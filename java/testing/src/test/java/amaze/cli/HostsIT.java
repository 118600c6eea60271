package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.text.Json;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One workload of reads and writes, and the same advice wherever the engine runs and as whom. */
class HostsIT {
  private static final List<String> WORKLOAD =
      List.of(
          "SELECT * FROM orders WHERE shop_id = %d ORDER BY placed LIMIT 3",
          "SELECT c.name, o.note FROM customers c JOIN orders o ON o.customer_id = c.id WHERE c.email = 'c%d'",
          "SELECT count(note) FROM orders WHERE placed BETWEEN date '2021-01-01' AND date '2021-01-01' + interval '%d hours'",
          "UPDATE jobs SET tries = tries + 1, worker = 'w' WHERE batch = %d",
          "DELETE FROM jobs j USING customers c WHERE c.id = j.owner AND c.phone = -%d",
          "SELECT id FROM jobs WHERE queue = %d ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED",
          "SELECT * FROM counters WHERE hits = -%d",
          "UPDATE counters SET hits = hits + %d WHERE id > 0");

  @AutoClose private static Client dba;
  private static List<String> sidecars;

  @BeforeAll
  static void runWorkload() {
    dba =
        Client.withPromptCounters(
            Client.ORDERS,
            "CREATE TABLE customers AS SELECT g AS id, 'c' || g AS email, g * 3 AS phone, md5(g::text) AS name FROM generate_series(1, 20000) g",
            "CREATE TABLE jobs AS SELECT g AS id, g % 2003 AS batch, g % 4001 AS owner, g % 307 AS queue, g AS due, 0 AS tries, 'none' AS worker FROM generate_series(1, 30000) g",
            "CREATE TABLE counters AS SELECT g AS id, g AS hits FROM generate_series(1, 10000) g",
            "CREATE ROLE hosts_app LOGIN",
            "CREATE ROLE hosts_reader LOGIN IN ROLE pg_read_all_stats, pg_read_all_data",
            "ALTER ROLE hosts_reader SET default_transaction_read_only = on",
            "GRANT ALL ON orders, customers, jobs, counters TO hosts_app",
            "ANALYZE",
            "SET pg_stat_statements.track = 'none'");
    try (Client app = dba.as("hosts_app")) {
      WORKLOAD.forEach(statement -> app.repeat(8, statement));
    }
    // From here on nothing may join the workload, or the shares would differ.
    dba.run("ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track = 'none'");

    dba.useSidecarProcess();
    sidecars = inSql("sidecar");
  }

  @Test
  void theAdviceServesTheWritesTooAndSparesTheirColumn() {
    assertThat(sidecars.toString())
        .contains(
            "jobs (batch)", "jobs (queue, due)", "customers (phone", "orders (shop_id, placed)")
        .doesNotContain("counters");
  }

  @Test
  void plJavaAgrees() {
    assumeTrue(Host.hasPlJava(), Host.NO_PLJAVA);
    dba.run("SELECT amaze_pljava_setup()");

    assertThat(inSql("pljava")).isEqualTo(sidecars);
  }

  @Test
  void theCommandAgrees() {
    assertThat(byCommand("user=postgres")).isEqualTo(sidecars);
  }

  @Test
  void aRoleThatMayOnlyReadAgrees() {
    assertThat(byCommand("user=hosts_reader")).containsExactlyInAnyOrderElementsOf(sidecars);
  }

  private static List<String> inSql(String host) {
    dba.run("SET amaze.host = " + host);
    return dba
        .column(
            "SELECT concat_ws(' | ', ddl, size_bytes, saving_pct::float8, reason) FROM amaze_recommend('2GB')")
        .stream()
        .map(HostsIT::withoutWriteRates)
        .toList();
  }

  /** Those depend on how long the statistics have run, which grows between two calls. */
  private static String withoutWriteRates(String row) {
    return row.replaceAll(
        "add [\\d.]+% to the time of the table's writes, and .*? of WAL a day", "slow writes");
  }

  private static List<String> byCommand(String connection) {
    String json =
        Cluster.shared()
            .amaze(dba.database(), "recommend", "--budget", "2GB", "--format", "json", connection)
            .text();
    return Json.parse(json)
        .valueStream()
        .map(
            row ->
                String.join(
                    " | ",
                    row.get("ddl").asText(),
                    row.get("size_bytes").asText(),
                    row.get("saving_pct").decimalValue().stripTrailingZeros().toPlainString(),
                    row.get("reason").asText()))
        .map(HostsIT::withoutWriteRates)
        .toList();
  }
}
