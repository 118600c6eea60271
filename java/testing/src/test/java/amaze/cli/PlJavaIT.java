package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.util.ServerErrorMessage;

/** What only a run inside the caller's own backend can get wrong. */
@EnabledIf(value = "amaze.cli.Host#hasPlJava", disabledReason = Host.NO_PLJAVA)
class PlJavaIT {
  private static final String GIVEN = "'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = $1']";
  private static final String SLOW =
      "SELECT amaze_recommend('1GB', ARRAY['SELECT * FROM orders WHERE id = slow()'])";

  /** Thousands of short statements, so that a fault can land anywhere among them. */
  private static final String BUSY =
      "SELECT amaze_recommend('1GB', ARRAY(SELECT format('SELECT * FROM orders a JOIN orders b USING (shop_id)"
          + " WHERE a.customer_id = $1 AND b.id > %s', g) FROM generate_series(1, 5000) g))";

  private Client dba;
  private Client other;

  @BeforeEach
  void setUp() {
    dba =
        Client.withAmaze(
            Client.ORDERS,
            "CREATE FUNCTION slow() RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN 1; END'",
            "SELECT amaze_pljava_setup()");
    other = dba.as("postgres");
  }

  @AfterEach
  void theServerHasNoticedNothing() {
    assertThat(other.value("SELECT 1")).isEqualTo("1");
    assertThat(Cluster.shared().log())
        .doesNotContain("terminating any other active server processes");
    dba.close();
    other.close();
  }

  @Test
  void twentyCancelsLeaveTheSessionAsItWas() throws Exception {
    String state =
        "SELECT current_user, (SELECT count(*) FROM hypopg()), (SELECT count(*) FROM pg_prepared_statements),"
            + " (SELECT json_object_agg(name, setting) FROM pg_settings)";
    dba.advice(GIVEN);
    List<Map<String, String>> before = dba.rows(state);
    Random delays = new Random(1);
    for (int i = 0; i < 20; i++) {
      assertThat(interrupt(dba, BUSY, "pg_cancel_backend", delays.nextInt(600)).getSQLState())
          .isEqualTo("57014");
      assertThat(dba.rows(state)).isEqualTo(before);
    }
    assertThat(dba.advice(GIVEN)).hasSize(1);
    assertThat(dba.value("SELECT count(*) FROM amaze.runs")).isEqualTo("2");
  }

  @Test
  void twentyTerminationsRestartNothing() throws Exception {
    Random delays = new Random(2);
    for (int i = 0; i < 20; i++) {
      try (Client victim = dba.as("postgres")) {
        // Half of them start their JVM first, and in the others the fault may land in that start.
        if (i % 2 == 0) {
          victim.run("SELECT amaze_check()");
        }
        String pid = victim.value("SELECT pg_backend_pid()");
        assertThat(
                interrupt(victim, BUSY, "pg_terminate_backend", delays.nextInt(1500)).getSQLState())
            .isEqualTo("57P01");
        Await.until(4, () -> !Cluster.shared().isAlive(pid));
      }
    }
  }

  @Test
  void aCancelEndsASlowPlanAndAWaitForTheModel() throws Exception {
    assertThat(interrupt(dba, SLOW, "pg_cancel_backend", 1500).getSQLState()).isEqualTo("57014");

    try (ScriptedModel model =
        new ScriptedModel(
            question ->
                new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build())) {

      dba.run("SET amaze.llm_url = '" + model.url() + "'; SET amaze.llm_model = 'silent'");
      for (String fault : List.of("pg_cancel_backend", "pg_terminate_backend")) {
        String pid = dba.value("SELECT pg_backend_pid()");
        int before = model.questions().size();
        CompletableFuture<ServerErrorMessage> call =
            CompletableFuture.supplyAsync(() -> dba.error("SELECT amaze_recommend(" + GIVEN + ")"));
        Await.until(30, () -> model.questions().size() > before);
        other.run("SELECT " + fault + "(" + pid + ")");
        assertThat(call.get(4, TimeUnit.SECONDS).getSQLState()).startsWith("57");
      }
    }
  }

  @Test
  void anIdleSessionCanStillBeEnded() {
    dba.advice(GIVEN);

    assertThat(
            other.value(
                "SELECT pg_terminate_backend(" + dba.value("SELECT pg_backend_pid()") + ", 4000)"))
        .isEqualTo("t");
  }

  @Test
  void worksInsideTheCallersTransactionAndKeepsNoLockOnItsTables() {
    dba.run(
        "BEGIN",
        "CREATE TABLE fresh AS TABLE orders",
        "ANALYZE fresh",
        "CREATE TEMP TABLE orders ()");
    assertThat(
            dba.advice(
                "'1GB', ARRAY['SELECT * FROM fresh WHERE id = 1', 'SELECT * FROM orders WHERE shop_id = 1']"))
        .containsExactlyInAnyOrder("public.fresh (id)", "public.orders (shop_id)");
    dba.run("COMMIT", "DISCARD TEMP", "BEGIN");

    dba.advice(GIVEN);

    assertThat(dba.rows("SELECT FROM pg_locks WHERE relation = 'orders'::regclass")).isEmpty();
    dba.run("ROLLBACK");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT hypopg_create_index('CREATE INDEX ON orders (customer_id)')         | hypothetical | 1
          BEGIN READ ONLY                                                            | read-only    | 0
          SET ROLE pg_monitor; CREATE TEMP VIEW lure AS SELECT 1; RESET ROLE         | temporary    | 0
          """)
  void leavesASessionThatIsNotFitToTheSidecar(String statement, String why, String hypothetical) {
    dba.run("SET amaze.host = pljava", statement);

    assertThat(dba.advice(GIVEN)).containsExactly("public.orders (customer_id)");
    assertThat(dba.messages().get(0)).contains("this call uses the sidecar", why);
    assertThat(dba.value("SELECT count(*) FROM hypopg()")).isEqualTo(hypothetical);
  }

  @Test
  void aPlannedFunctionCannotReplaceTheCallersPreparedStatement() {
    dba.run(
        "PREPARE mine AS SELECT 'mine'",
        "CREATE FUNCTION swap() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'DEALLOCATE mine'; EXECUTE 'PREPARE mine AS SELECT ''theirs'''; END $$",
        "CREATE FUNCTION bait() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN PERFORM swap(); RETURN 1; END $$");

    dba.advice("'1GB', ARRAY['SELECT * FROM orders WHERE id = bait()']");

    assertThat(dba.value("EXECUTE mine")).isEqualTo("mine");
  }

  @Test
  void aSecondRunStillStandsInForTheApplicationsSetting() {
    String call =
        "'1GB', ARRAY['SELECT * FROM orders WHERE customer_id = current_setting(''app.me'')::int']";

    assertThat(dba.advice(call)).hasSize(1).isEqualTo(dba.advice(call));
  }

  private ServerErrorMessage interrupt(
      Client client, String sql, String fault, int afterMilliseconds) throws Exception {
    String pid = client.value("SELECT pg_backend_pid()");
    CompletableFuture<ServerErrorMessage> call =
        CompletableFuture.supplyAsync(() -> client.error(sql));
    Await.until(
        30,
        () ->
            other.value("SELECT state FROM pg_stat_activity WHERE pid = " + pid).equals("active"));
    Thread.sleep(afterMilliseconds);
    other.run("SELECT " + fault + "(" + pid + ")");
    // Far less than the run would need by itself.
    return call.get(8, TimeUnit.SECONDS);
  }
}
