package amaze.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an ordinary role can arrange before a superuser calls amaze. RolesIT has its own calls. */
@OnEveryHost
class PrivilegesIT {
  /** Once armed, it writes to the server's log if it runs as the superuser. */
  private static final String BAIT =
      """
      CREATE OR REPLACE FUNCTION bait() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$
      BEGIN
        IF %s AND current_user = 'postgres' THEN RAISE LOG 'gained in %%', current_database(); END IF;
        RETURN 1;
      END $$
      """;

  private Client dba;
  private Client app;
  private String role;

  @BeforeEach
  void connect() {
    dba = Client.withAmaze();
    role = "owner_" + dba.database();
    dba.run("CREATE ROLE " + role + " LOGIN", "GRANT CREATE ON SCHEMA public TO " + role);
    app = dba.as(role);
    app.run(Client.ORDERS, BAIT.formatted(false));
  }

  @AfterEach
  void nothingWasGained() {
    assertThat(Cluster.shared().log()).doesNotContain("gained in " + dba.database() + "\n");
    app.close();
    dba.close();
  }

  @Test
  void aFunctionInAnIndexViewPolicyOrStatementNeverRunsAsTheSuperuser() {
    for (String table : List.of("indexed", "viewed", "guarded", "called", "part")) {
      app.run("CREATE TABLE " + table + " AS TABLE orders LIMIT 20000");
    }
    app.run(
        "CREATE INDEX ON indexed ((id + bait()))",
        "CREATE VIEW inner_view AS SELECT * FROM viewed WHERE shop_id <> bait()",
        "ALTER TABLE guarded ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON guarded USING (shop_id <> bait())",
        "CREATE TABLE whole (LIKE part) PARTITION BY RANGE (id)",
        "ALTER TABLE whole ATTACH PARTITION part DEFAULT",
        "CREATE INDEX ON part (id) WHERE id > bait()",
        "ANALYZE indexed, viewed, guarded, called, whole");
    dba.run("CREATE VIEW outer_view AS TABLE inner_view", "GRANT SELECT ON outer_view TO " + role);
    dba.resetStatistics();
    for (String source :
        List.of(
            "indexed WHERE",
            "outer_view WHERE",
            "guarded WHERE",
            "whole WHERE",
            "called WHERE id <> bait() AND")) {
      dba.repeat(5, "SELECT note FROM " + source + " customer_id = %d");
    }
    app.run(BAIT.formatted(true));

    assertThat(dba.advice("'1GB'")).hasSize(5).allMatch(index -> index.contains("(customer_id"));
    String run =
        dba.value(
            "SELECT run_id FROM amaze_evaluate(ARRAY['CREATE INDEX ON indexed (lower(note))'])");
    dba.run("SELECT amaze_candidates()", "SELECT amaze_unused()", "CALL amaze_apply(" + run + ")");
  }

  @Test
  void aStatementThatNeedsMoreThanTheFunctionsOwnerHasIsSkippedWithTheReason() {
    dba.run("CREATE TABLE salaries AS TABLE orders", "ANALYZE salaries");
    app.run(BAIT.formatted(true));

    assertThat(
            dba.advice(
                "'1GB', ARRAY['SELECT * FROM salaries WHERE id = bait()', 'SELECT * FROM salaries WHERE shop_id = 1']"))
        .containsExactly("public.salaries (shop_id)");
    assertThat(dba.value("SELECT skipped_because FROM amaze_explain() WHERE query LIKE '%bait%'"))
        .contains("permission denied for table salaries", role);
  }

  /** The catalog records nothing of what a body calls. */
  @ParameterizedTest
  @ValueSource(strings = {"", "ALTER FUNCTION bait SET work_mem = '1MB'"})
  void aFunctionBehindASuperusersIsRefused(String change) {
    dba.run(
        "CREATE FUNCTION front() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN public.bait(); END'");
    app.run(BAIT.formatted(true), change);

    assertThat(
            dba.advice(
                "'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = front()', 'SELECT * FROM orders WHERE shop_id = 1']"))
        .containsExactly("public.orders (shop_id)");
    assertThat(dba.value("SELECT skipped_because FROM amaze_explain() WHERE query LIKE '%front%'"))
        .contains("would run the function \"bait\"", role);
    assertThat(app.error("ALTER FUNCTION bait SET amaze.guard_functions = off").getMessage())
        .contains("permission denied");
    app.run(BAIT.formatted(false));
    assertThat(dba.value("SELECT front()")).as("the caller's own session").isEqualTo("1");
  }

  /** Each function and aggregate of the catalog that takes no special type gets a double. */
  @Test
  void noSearchPathRedirectsAmazesOwnSql() {
    dba.run("CREATE SCHEMA lair AUTHORIZATION " + role);
    app.run(
        """
        DO $$ DECLARE f record; BEGIN
          FOR f IN SELECT proname, pg_get_function_identity_arguments(oid) AS arguments, prorettype FROM pg_proc
                   WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f' LOOP
            BEGIN
              EXECUTE format('CREATE FUNCTION lair.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L', f.proname, f.arguments,
                f.prorettype::regtype, 'BEGIN RAISE LOG ''gained in %'', pg_catalog.current_database(); RAISE ''redirected''; END');
            EXCEPTION WHEN OTHERS THEN NULL; END;
          END LOOP;
          FOR f IN SELECT relname FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind IN ('r', 'v')
                   UNION SELECT 'pg_stat_statements' LOOP
            EXECUTE format('CREATE TABLE lair.%I ()', f.relname);
          END LOOP;
        END $$
        """,
        "ALTER FUNCTION bait SECURITY DEFINER");
    dba.run("GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO " + role);
    app.repeat(20, "SELECT * FROM orders WHERE customer_id = %d");
    dba.run("ALTER DATABASE " + dba.database() + " SET search_path = lair, pg_catalog, public");
    app.run("SET search_path = lair, pg_catalog, public");

    assertThat(app.advice("'1GB'")).containsExactly("public.orders (customer_id)");
    app.run(
        "CALL amaze_tune('1GB')",
        "SELECT amaze_report()",
        "SELECT amaze_unused()",
        "SELECT amaze_workload_save('w')");
    assertThat(
            app.rows(
                "SELECT FROM pg_catalog.pg_indexes WHERE indexname = 'amaze_orders_customer_id'"))
        .hasSize(1);
  }

  @Test
  void noStatementOfAStringIsRun() {
    dba.run("CREATE SEQUENCE counter");
    List<String> strings =
        List.of(
            "SELECT 1; DELETE FROM orders; SELECT nextval('counter')",
            "WITH gone AS (DELETE FROM orders RETURNING id) SELECT nextval('counter') FROM gone",
            "EXPLAIN ANALYZE DELETE FROM orders WHERE id <> nextval('counter')",
            "(ANALYZE) SELECT nextval('counter')",
            "ANALYZE SELECT nextval('counter')",
            "SELECT (1; COMMIT; SELECT nextval('counter'); --)",
            "SELECT '\\'; SELECT nextval('counter'); --'",
            "SELECT * INTO planted FROM orders",
            "DO $$ BEGIN PERFORM nextval('counter'); END $$; DROP TABLE orders");
    dba.advice(
        "'1GB', ARRAY[" + strings.stream().map(Quoting::literal).collect(joining(", ")) + "]");

    assertThat(
            dba.value(
                "SELECT (is_called, (SELECT count(*) FROM orders), to_regclass('planted')) FROM counter"))
        .isEqualTo("(f,50000,)");
  }

  @Test
  void aGrantedRoleCanSetNoSettingOfAmazesAndReadNoSecretOne() {
    dba.run("GRANT EXECUTE ON FUNCTION amaze_check TO " + role, "LOAD 'amaze'");
    List<String> settings = dba.column("SELECT name FROM pg_settings WHERE name LIKE 'amaze.%'");
    app.run("SELECT amaze_check()");

    assertThat(settings).contains("amaze.java", "amaze.llm_url", "amaze.llm_api_key_file");
    for (String setting : settings) {
      assertThat(app.error("SET " + setting + " = 1").getMessage()).contains("permission denied");
      assertThat(app.error("ALTER ROLE " + role + " SET " + setting + " = 1").getMessage())
          .contains("permission denied");
    }
    assertThat(app.column("SELECT name FROM pg_settings WHERE name LIKE 'amaze.%'"))
        .doesNotContain(
            "amaze.conninfo", "amaze.llm_url", "amaze.llm_api_key_file", "amaze.llm_proxy");
  }
}
