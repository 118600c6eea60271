package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An aggregate's one row does not tell which value it asked for, but pg_qualstats does. */
class QualstatsIT {
  private static Cluster cluster;

  @BeforeAll
  static void startServer() {
    boolean installed;
    try (Client any = new Client(Cluster.shared(), "postgres", "postgres")) {
      installed =
          !any.rows("SELECT FROM pg_available_extensions WHERE name = 'pg_qualstats'").isEmpty();
    }
    if (!installed) {
      System.err.println("Skipped the tests with pg_qualstats, because it is not installed.");
    }
    assumeTrue(installed, "pg_qualstats is not installed");
    cluster =
        new Cluster(
            "shared_preload_libraries=pg_stat_statements,pg_qualstats",
            "pg_qualstats.sample_rate=1",
            "autovacuum=off");
  }

  @AfterAll
  static void stopServer() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void plansWithSampledValuesAndAddsNoneOfItsOwn() {
    try (Client dba = withOrders()) {
      dba.run(
          "SELECT sum(id) FROM orders WHERE status = 'held'",
          "SELECT count(note) FROM orders WHERE placed > date '2020-01-02' AND lower(note) <> 'x'",
          "PREPARE bound(int) AS SELECT min(note) FROM orders WHERE shop_id = $1",
          "EXECUTE bound(-7)");
      dba.repeat(2, "SELECT sum(id) FROM orders WHERE status = 'shipped'");
      dba.run(
          "SET pg_qualstats.enabled = off",
          "SELECT note FROM orders WHERE customer_id = 5",
          "RESET pg_qualstats.enabled");

      assertThat(dba.advice("'2GB'")).noneMatch(index -> index.matches(".*\\((status|placed).*"));

      assertThat(PlannedTexts.of(cluster, dba.database(), "postgres"))
          .contains(
              "SELECT sum(id) FROM orders WHERE status = 'shipped'",
              "SELECT count(note) FROM orders WHERE placed > date '2020-01-02' AND lower(note) <> 'x'",
              "SELECT min(note) FROM orders WHERE shop_id = '-7'");
      assertThat(dba.column("SELECT planned_as FROM amaze.run_statements"))
          .contains("SELECT sum(id) FROM orders WHERE status = $1")
          .noneMatch(text -> text != null && text.contains("'"));
      assertThat(
              dba.rows(
                  "SELECT FROM pg_qualstats() WHERE lrelid = 'orders'::regclass AND lattnum = 2"))
          .isEmpty();
    }
  }

  @Test
  void neverShowsAnotherRolesValues() {
    try (Client dba = withOrders()) {
      dba.run(
          "CREATE ROLE analyst LOGIN",
          "GRANT SELECT ON orders TO analyst",
          "GRANT EXECUTE ON FUNCTION amaze_recommend, amaze_explain TO analyst",
          "SELECT id FROM orders WHERE status = 'secret' AND lower(note) = 'secret'");
      try (Client analyst = dba.as("analyst")) {
        analyst.run("SELECT id FROM orders WHERE status = 'own' AND lower(note) = 'own'");
        analyst.advice("'2GB'");

        assertThat(PlannedTexts.of(cluster, dba.database(), "analyst").get(0))
            .contains("status = 'own'")
            .doesNotContain("secret");
      }
    }
  }

  private static Client withOrders() {
    Client dba = Client.ofEmptyDatabase(cluster);
    dba.createExtension();
    dba.run("CREATE EXTENSION pg_qualstats", Client.ORDERS);
    dba.resetStatistics();
    return dba;
  }
}
