package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.Connection;
import java.sql.PreparedStatement;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A schema for each tenant, and in public a table of the same name that nothing reads. */
class TenantsIT {
  private static final String BY_BUYER = "SELECT * FROM sales WHERE buyer = %d";
  private static final String NORTH = "north.sales (buyer)";
  private static final String SOUTH = "\"South\".sales (buyer)";

  @AutoClose
  private final Client dba =
      Client.withPromptCounters(
          "CREATE TABLE sales AS SELECT g::bigint AS buyer, g % 50 AS shop, ('c' || g)::varchar(20) AS code FROM generate_series(1, 12000) g",
          "CREATE TABLE shops AS SELECT g AS shop, md5(g::text) AS name FROM generate_series(0, 49) g",
          "CREATE SCHEMA north; CREATE TABLE north.sales AS TABLE sales",
          "CREATE SCHEMA \"South\"; CREATE TABLE \"South\".sales AS TABLE sales LIMIT 7000",
          "CREATE SCHEMA idle; CREATE TABLE idle.sales AS TABLE sales",
          "ANALYZE");

  @Test
  void aTuningRunIndexesTheTenantsThatAreReadAndVerifiesEach() throws Exception {
    // As many dumps would.
    for (String schema : new String[] {"public", "north", "\"South\"", "idle"}) {
      call("postgres", schema, 12, "COPY (TABLE sales) TO '/dev/null'");
    }
    dba.resetStatistics();
    for (int night = 0; night < 2; night++) {
      call("postgres", "north", 60, BY_BUYER);
      call("postgres", "\"South\"", 35, BY_BUYER);
      dba.run("CALL amaze_tune('100MB')");
    }

    assertThat(dba.column("SELECT table_name || ' ' || verdict FROM amaze.indexes"))
        .containsExactlyInAnyOrder("north.sales helped", "\"South\".sales helped");
    assertThat(Double.parseDouble(dba.value("SELECT verified_pct FROM amaze.savings")))
        .isBetween(50.0, 100.0);
    assertThat(
            dba.column(
                "SELECT count(*) FROM amaze.builds, jsonb_object_keys(gains) GROUP BY build_id"))
        .containsExactly("1", "1");
  }

  @Test
  void followsViewsAndSharedTablesForARoleThatOwnsNothing() throws Exception {
    String app = "app_" + dba.database();
    String owner = "owner_" + dba.database();
    dba.run("DROP TABLE public.sales", "CREATE ROLE " + app + " LOGIN", "CREATE ROLE " + owner);
    dba.run(
        "CREATE VIEW north.report AS SELECT * FROM north.sales JOIN shops USING (shop)",
        "CREATE VIEW idle.report AS SELECT * FROM idle.sales JOIN shops USING (shop)",
        "ALTER TABLE \"South\".sales OWNER TO " + owner,
        "GRANT pg_read_all_data TO " + app);
    call(app, "north", 20, "SELECT * FROM report WHERE buyer = %d");
    call(
        app,
        "\"South\"",
        20,
        "SELECT name FROM shops, sales s WHERE s.shop = shops.shop AND buyer = %d");

    assertThat(dba.advice("'100MB'")).containsExactlyInAnyOrder(NORTH, SOUTH);

    dba.run(
        "CREATE FUNCTION own(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1'",
        "ALTER FUNCTION own OWNER TO " + owner);
    assertThat(dba.advice("'100MB'")).containsExactly(NORTH);
    assertThat(dba.column("SELECT skipped_because FROM amaze_explain()").toString())
        .contains("schema South", "must not get the rights of " + app);
  }

  @Test
  void queryIdentifiersTellTheSchemasWithoutCounters() throws Exception {
    assumeTrue(dba.serverVersion() < 18, "from 18 on schemas share an identifier");
    try (Connection app = Cluster.shared().connect(dba.database(), "postgres");
        PreparedStatement lookUp =
            app.prepareStatement("SELECT * FROM sales WHERE code = ? AND shop > ? LIMIT 500")) {
      app.setSchema("South");
      for (int i = 0; i < 20; i++) {
        lookUp.setString(1, "c" + i);
        lookUp.setLong(2, 0);
        lookUp.execute();
      }
    }
    call("postgres", "north", 20, BY_BUYER);
    call(
        "postgres",
        "idle",
        1,
        "PREPARE p (bigint) AS SELECT shop FROM sales WHERE buyer = $1 LIMIT 5; "
            + "EXECUTE p (%d); ".repeat(20));
    dba.run("SELECT pg_stat_reset()");

    assertThat(dba.advice("'100MB', options => '{\"max_columns\": 1}'"))
        .containsExactlyInAnyOrder(NORTH, "\"South\".sales (code)", "idle.sales (buyer)");
  }

  @Test
  void countersTellTheSchemasOfOtherStatementsOrNothingIsPlanned() throws Exception {
    // The variable is no parameter in the recorded text, so its identifier cannot be computed.
    dba.run(
        "ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track = 'all'",
        "CREATE FUNCTION spent(who int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN PERFORM shop FROM sales WHERE buyer = who; END $$");
    dba.resetStatistics();
    call("postgres", "north", 30, "SELECT spent(%d)");
    call("postgres", "\"South\"", 15, "SELECT spent(%d)");
    dba.run("SELECT amaze_workload_save('day')");
    assertThat(dba.advice("'100MB', workload => 'day'")).containsExactlyInAnyOrder(NORTH, SOUTH);

    dba.run("SELECT pg_stat_reset()");
    assertThat(dba.advice("'100MB'")).isEmpty();
    assertThat(dba.messages().toString()).contains("scan counters do not tell", "Planned 0 of");
  }

  @Test
  void aTenantThatWasOnceBusyDoesNotCountInLaterRuns() throws Exception {
    dba.run(
        "ALTER DATABASE " + dba.database() + " SET pg_stat_statements.track = 'all'",
        "CREATE FUNCTION spent(who int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN PERFORM shop FROM sales WHERE buyer = who; END $$");
    call("postgres", "idle", 100, "SELECT spent(%d)");
    dba.resetStatistics();
    dba.run("CALL amaze_verify()");
    call("postgres", "north", 30, "SELECT spent(%d)");

    assertThat(dba.advice("'100MB'")).containsExactly(NORTH);
  }

  @Test
  void schemasThatAreWrittenInTheTextMayShareAnEntry() throws Exception {
    call("postgres", "public", 30, BY_BUYER.replace("sales", "north.sales"));
    call("postgres", "public", 30, BY_BUYER.replace("sales", "\"South\".sales"));

    assertThat(dba.advice("'100MB'")).containsExactlyInAnyOrder(NORTH, SOUTH);
  }

  @Test
  void anIndexHasHelpedOnlyIfItWasScanned() throws Exception {
    String lookUp = "SELECT * FROM north.sales WHERE buyer = %d";
    call("postgres", "public", 35, lookUp);
    Builds.apply(dba, "unread ON north.sales (buyer)");
    dba.run("CREATE INDEX own ON north.sales (buyer) INCLUDE (shop, code)", "VACUUM north.sales");
    call("postgres", "public", 35, lookUp);
    dba.run("CALL amaze_verify()");
    assertThat(dba.value("SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'unread'"))
        .isEqualTo("0");
    assertThat(dba.value("SELECT verdict || ' ' || verified_pct::int FROM amaze.indexes"))
        .isEqualTo("no effect 0");
    assertThat(dba.rows("TABLE amaze.outcomes")).isEmpty();

    dba.run("DROP INDEX north.own");
    call("postgres", "public", 35, lookUp);
    dba.run("CALL amaze_verify()");
    assertThat(dba.value("SELECT verdict FROM amaze.indexes")).isEqualTo("helped");

    dba.run("SELECT pg_stat_reset()", "CALL amaze_verify()");
    assertThat(dba.value("SELECT verdict FROM amaze.indexes")).isEqualTo("helped");
  }

  /** In a session of its own, whose scans the server has counted when this returns. */
  private void call(String role, String schema, int times, String statement)
      throws InterruptedException {
    String pid;
    try (Client app = dba.as(role)) {
      pid = app.value("SELECT pg_backend_pid()");
      app.run("SET search_path = " + schema + ", public");
      app.repeat(times, statement);
    }
    Await.until(20, () -> dba.rows("SELECT FROM pg_stat_activity WHERE pid = " + pid).isEmpty());
  }
}
