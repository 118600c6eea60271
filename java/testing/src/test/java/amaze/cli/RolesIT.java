package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnEveryHost
class RolesIT {
  @AutoClose private Client dba;
  @AutoClose private Client app;
  private String role;

  @BeforeEach
  void connect() {
    dba = Client.withPromptCounters(Client.ORDERS);
    role = "app_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON orders TO " + role,
        "GRANT CREATE ON SCHEMA public TO " + role,
        "ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO " + role,
        "CREATE TABLE salaries AS SELECT g AS id, 'secret' || g AS amount FROM generate_series(1, 30000) g",
        "ANALYZE salaries");
    app = dba.as(role);
  }

  @Test
  void nobodyMayCallAmazeUnlessGranted() {
    assertThat(app.error("SELECT amaze_recommend('1GB')").getMessage())
        .contains("permission denied for function");
    assertThat(
            dba.column(
                "SELECT proname FROM pg_proc WHERE (proname LIKE 'amaze%' OR pronamespace = 'amaze'::regnamespace) AND has_function_privilege('"
                    + role
                    + "', oid, 'EXECUTE')"))
        .isEmpty();
    assertThat(app.error("TABLE amaze.run_statements").getMessage()).contains("permission denied");
  }

  /** The function tries something while it is being planned, and its error says how that went. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NULL                                                     | ran as app_
          RESET ROLE                                               | cannot set parameter "role"
          SET SESSION AUTHORIZATION postgres                       | cannot set parameter "session_authorization"
          PERFORM count(*) FROM salaries                           | permission denied for table salaries
          CREATE TABLE planted ()                                  | read-only transaction
          PERFORM pg_temp.amaze_as_0('{}', NULL, 'SELECT 1'), pg_temp.amaze_as_1('{}', NULL, 'SELECT 1') | `(permission denied for function|schema .pg_temp. does not exist)`
          RAISE SQLSTATE '57P01' USING MESSAGE = 'not a real end'  | SQLSTATE P0001
          """)
  void aRolesFunctionGainsNothingFromBeingPlanned(String attempt, String outcome) {
    app.run(
        "CREATE FUNCTION try() RETURNS void LANGUAGE plpgsql AS $$ BEGIN IF session_user <> '"
            + role
            + "' THEN "
            + attempt
            + "; EXECUTE format('TABLE %I', 'ran as ' || current_user); END IF; END $$",
        "CREATE FUNCTION bait() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN PERFORM try(); RETURN 1; END $$",
        "SELECT * FROM orders WHERE customer_id = bait()");
    dba.repeat(20, "SELECT * FROM salaries WHERE id = %d");

    assertThat(dba.advice("'1GB'")).containsExactly("public.salaries (id)");
    assertThat(dba.value("SELECT skipped_because FROM amaze_explain() WHERE query LIKE '%bait%'"))
        .containsPattern(outcome);
  }

  @Test
  void aWorkloadThatIsHiddenIsNotBlamedOnTheApplication() {
    dba.run("GRANT EXECUTE ON FUNCTION amaze_recommend TO " + role);
    dba.resetStatistics();
    dba.repeat(3, "SELECT * FROM salaries WHERE id = %d");

    assertThat(app.advice("'1GB'")).isEmpty();
    assertThat(app.messages())
        .last()
        .asString()
        .contains("pg_read_all_stats")
        .doesNotContain("Let the application");
  }

  @Test
  void aGrantedRoleSeesOnlyWhatItCouldSeeItself() {
    dba.run("GRANT EXECUTE ON FUNCTION amaze_recommend, amaze_explain, amaze_evaluate TO " + role);
    dba.repeat(3, "SELECT * FROM salaries WHERE amount = 'secret%d'");
    app.repeat(3, "SELECT * FROM orders WHERE customer_id = %d");
    String dbasRun = dba.value("SELECT run_id FROM amaze_recommend('1GB')");

    assertThat(app.advice("'1GB'")).containsExactly("public.orders (customer_id)");
    assertThat(app.messages().get(0)).contains("of other roles", "pg_read_all_stats");
    assertThat(app.rows("SELECT * FROM amaze_explain()").toString()).doesNotContain("salaries");
    assertThat(app.error("SELECT amaze_explain(" + dbasRun + ")").getMessage())
        .contains("another role's");
    assertThat(app.advice("'1GB', ARRAY['SELECT * FROM salaries WHERE id = 1']")).isEmpty();
    assertThat(
            app.error("SELECT amaze_evaluate(ARRAY['CREATE INDEX ON salaries (id)'])").getMessage())
        .contains("permission denied");

    dba.run("GRANT pg_read_all_stats TO " + role);
    assertThat(app.advice("'1GB'")).containsExactly("public.orders (customer_id)");
    assertThat(app.rows("SELECT * FROM amaze_explain()").toString())
        .contains("you may not read public.salaries")
        .doesNotContain("secret");

    dba.run("GRANT SELECT (id) ON salaries TO " + role);
    assertThat(app.advice("'1GB'")).hasSize(2);
    assertThat(app.rows("SELECT * FROM amaze_explain()").toString()).doesNotContain("secret");
  }

  @Test
  void plansBehindAPolicyThatReadsTheApplicationsOwnSettings() {
    dba.run(
        "ALTER TABLE orders ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON orders USING (customer_id = current_setting('app.customer')::int AND md5(note)::uuid <> current_setting('app.banned')::uuid)");
    app.run("SET app.customer = 5", "SET app.banned = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'");
    app.repeat(3, "SELECT * FROM orders");

    assertThat(dba.advice("'1GB'")).containsExactly("public.orders (customer_id)");
  }

  @Test
  void aRoleCannotChooseTheJavaOrTheModel() {
    dba.run("GRANT EXECUTE ON FUNCTION amaze_recommend TO " + role);
    // The library is not loaded yet, so these are mere placeholders that anybody may set.
    app.run("SET amaze.java = '/no/such/java'", "SET amaze.llm_url = 'not a url'");

    assertThat(app.advice("'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = 1']")).hasSize(1);
    assertThat(app.messages()).noneMatch(message -> message.contains("URL"));
    assertThat(app.error("SET amaze.java = 'other'").getMessage()).contains("permission denied");
  }

  @Test
  void aGuessedSchemaDoesNotLendItsOwnerTheRightsOfTheStatement() {
    try (Client earlier = dba.as("postgres")) {
      earlier.run("CREATE TEMP TABLE scratch (id int)", "SELECT * FROM scratch");
      // The guess needs a scan of the view's table, which the end of this session reports.
      earlier.run("SELECT FROM orders WHERE id = 1");
    }
    dba.run("CREATE SCHEMA lair AUTHORIZATION " + role);
    app.run(
        "CREATE FUNCTION lair.bait() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT max(id) FROM public.salaries); END $$",
        "CREATE VIEW lair.scratch AS SELECT id FROM public.orders WHERE customer_id = lair.bait()");

    assertThat(dba.advice("'1GB'")).isEmpty();
    assertThat(dba.value("SELECT skipped_because FROM amaze_explain() WHERE query LIKE '%scratch'"))
        .isEqualTo("in schema lair: permission denied for table salaries");
  }
}
