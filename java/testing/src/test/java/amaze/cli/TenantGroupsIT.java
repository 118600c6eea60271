package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Follows docs/tenants.md with 6 large tenants, 4 of middle size, 2 tiny ones and 2 empty ones. */
class TenantGroupsIT {
  private static final List<String> PAGE = DocPage.statements("tenants.md");
  private static final int[] ROWS = {
    12_000, 11_000, 11_000, 10_000, 10_000, 9_000, 2_800, 2_700, 2_600, 2_500, 40, 20, 0, 0
  };
  private static final List<String> SERVED =
      IntStream.range(0, 10).mapToObj(i -> "t" + i + ".sales").toList();
  private static final String PLANNED =
      "SELECT query FROM amaze_explain() WHERE query LIKE '%sales%'";
  private static final String BY_BUYER = "SELECT * FROM sales WHERE buyer = %d";

  @AutoClose
  private final Client dba =
      Client.withPromptCounters(
          IntStream.range(0, ROWS.length)
              .mapToObj(i -> tenant("t" + i, ROWS[i]))
              .toArray(String[]::new));

  @Test
  void tenantsOnTheSearchPathAreAdvisedOnceAndEachIsVerified() {
    day(30, BY_BUYER);

    assertThat(dba.column(PAGE.get(0))).containsExactlyInAnyOrderElementsOf(SERVED);
    assertThat(dba.column(PLANNED))
        .hasSize(2)
        .allMatch(text -> text.startsWith("/* for a group of"));
    assertThat(amaze("table"))
        .containsOnlyOnce("CREATE INDEX")
        .contains("also_on: ", " and 6 more");
    assertThat(amaze("sql").lines()).hasSize(SERVED.size());
    assertThat(dba.value("SELECT amaze_report()")).containsOnlyOnce("<details class=\"row\"");

    dba.run(PAGE.get(1));
    assertThat(dba.messages())
        .filteredOn(message -> message.startsWith("NOTICE: built"))
        .hasSize(4);
    assertThat(
            dba.column(
                "SELECT b.size_bytes::float / r.size_bytes BETWEEN 0.8 AND 1.2 FROM amaze.builds b JOIN amaze.run_indexes r USING (run_id, ddl)"))
        .hasSize(SERVED.size())
        .containsOnly("t");

    day(30, BY_BUYER);
    dba.run(tenant("fresh", 8_000), tenant("unfilled", 0), PAGE.get(1));
    assertThat(dba.rows(PAGE.get(2)))
        .extracting(row -> row.get("table_name") + " " + row.get("verdict"))
        .hasSize(SERVED.size() + 1)
        .contains("fresh.sales waiting", "t0.sales helped", "t5.sales helped");

    for (int night = 0; night < 2; night++) {
      Days.pass(dba, 20);
      dba.run("SET search_path = t0");
      dba.repeat(30, BY_BUYER);
      dba.run("SET search_path = fresh");
      dba.repeat(30, BY_BUYER);
      dba.run("RESET search_path", "CALL amaze_tune('200MB', '{\"retire_after\": \"30 days\"}')");
    }
    assertThat(dba.column(PAGE.get(2))).containsExactly("fresh.sales", "t0.sales");

    dba.run("CALL amaze_revert(" + dba.value("SELECT min(run_id) FROM amaze.builds") + ")");
    assertThat(
            dba.column("SELECT schemaname FROM pg_indexes WHERE indexname LIKE 'amaze\\_sales%'"))
        .containsExactly("fresh");
  }

  @Test
  void aSmallBudgetGoesToTheBusiestAndEachLimitCountsTables() {
    day(6, BY_BUYER.replace("sales", "%s.sales"));
    dba.repeat(300, BY_BUYER.replace("sales", "t4.sales"));
    dba.repeat(80, BY_BUYER.replace("sales", "t2.sales"));
    dba.flushCounters();

    assertThat(dba.advice("'600kB'")).containsExactly("t4.sales (buyer)", "t2.sales (buyer)");
    assertThat(dba.advice("'1GB', max_indexes => 1")).containsExactly("t4.sales (buyer)");

    dba.run("CREATE INDEX ON t0.sales (buyer, shop)");
    assertThat(
            dba.column(
                "SELECT table_name FROM amaze_recommend('1GB', options => '{\"skip_tables\": [\"t1.sales\", \"t6.sales\"]}')"))
        .containsExactlyInAnyOrder(
            "t2.sales", "t3.sales", "t4.sales", "t5.sales", "t7.sales", "t8.sales", "t9.sales");
  }

  @Test
  void skewAndATenantsOwnTypeDecideWhoGetsWhat() {
    for (int i = 0; i < ROWS.length; i++) {
      dba.run(
          "CREATE TYPE t%1$d.state AS ENUM ('open', 'done'); ALTER TABLE t%1$d.sales ADD state t%1$d.state DEFAULT '%2$s'"
              .formatted(i, i == 1 ? "open" : "done"),
          "UPDATE t%1$d.sales SET state = 'open' WHERE buyer %% 500 = 0; ANALYZE t%1$d.sales"
              .formatted(i));
    }
    String queries =
        IntStream.range(0, ROWS.length)
            .mapToObj(i -> "$$SELECT sum(shop) FROM t" + i + ".sales WHERE state = 'open'$$")
            .collect(Collectors.joining(", "));

    String run = dba.value("SELECT run_id FROM amaze_recommend('1GB', ARRAY[" + queries + "])");
    dba.run("CALL amaze_apply(" + run + ")");

    assertThat(dba.column("SELECT table_name FROM amaze.indexes"))
        .containsExactlyInAnyOrderElementsOf(
            SERVED.stream().filter(name -> !name.startsWith("t1.")).toList());
  }

  @Test
  void eachTenantMayHaveItsOwnRole() {
    for (int i = 0; i < ROWS.length; i++) {
      String role = "t" + i + "_" + dba.database();
      dba.run(
          "CREATE ROLE %1$s LOGIN; ALTER ROLE %1$s SET search_path = t%2$d; GRANT USAGE ON SCHEMA t%2$d TO %1$s; GRANT SELECT ON t%2$d.sales TO %1$s"
              .formatted(role, i));
      try (Client application = dba.as(role)) {
        application.repeat(10, BY_BUYER);
      }
    }

    assertThat(dba.column(PAGE.get(0))).containsExactlyInAnyOrderElementsOf(SERVED);
    assertThat(dba.column(PLANNED)).hasSize(2);
  }

  @Test
  void aTenantWhoseEntryWasEvictedIsServedByItsScans() {
    assumeTrue(dba.serverVersion() < 18, "from 18 on schemas share an entry");
    day(20, BY_BUYER.replace("sales", "%s.sales"));
    dba.run(
        "SELECT pg_stat_statements_reset(0, 0, queryid) FROM pg_stat_statements WHERE query ~ 't[0247].sales'");
    // So many entries are more than a tuning run keeps.
    dba.run(
        "DO $$ BEGIN SET LOCAL pg_stat_statements.track = 'all'; FOR i IN 1..2000 LOOP EXECUTE 'SELECT ' || (SELECT string_agg(CASE WHEN i >> b & 1 = 1 THEN 'true' ELSE '1' END, ', ') FROM generate_series(0, 10) b); END LOOP; END $$");

    assertThat(dba.column(PAGE.get(0))).containsExactlyInAnyOrderElementsOf(SERVED);
    dba.resetStatistics();
  }

  @Test
  void anIndexWithAHazardIsHeldForEachTenant() {
    day(10, "SELECT * FROM sales WHERE note > '%d' ORDER BY note LIMIT 1");

    dba.run(PAGE.get(1));

    assertThat(
            dba.column(
                "SELECT table_name FROM amaze.held WHERE hazard LIKE '%ALTER TABLE ' || table_name || ' %' "))
        .containsExactlyInAnyOrderElementsOf(SERVED);
  }

  private String amaze(String format) {
    return Cluster.shared()
        .amaze(dba.database(), "recommend", "--budget", "200MB", "--format", format)
        .text();
  }

  /** Each tenant runs a statement, with its schema on the path and in the place of any %s. */
  private void day(int times, String statement) {
    for (int i = 0; i < ROWS.length; i++) {
      dba.run("SET search_path = t" + i);
      dba.repeat(times, statement.replace("%s", "t" + i));
    }
    dba.run("RESET search_path");
    dba.flushCounters();
  }

  private static String tenant(String schema, int rows) {
    return ("CREATE SCHEMA %1$s; CREATE TABLE %1$s.sales AS SELECT g AS buyer, g %% 50 AS shop, md5(g::text) AS note"
            + " FROM generate_series(1, %2$d) g; ANALYZE %1$s.sales")
        .formatted(schema, rows);
  }
}
