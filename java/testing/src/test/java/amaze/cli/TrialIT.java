package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Indexes are built hidden and timed, where amaze is preloaded. */
class TrialIT {
  @AutoClose
  private static final Cluster CLUSTER =
      new Cluster(
          "shared_preload_libraries=pg_stat_statements,amaze",
          Repeatable.FLUSH_COUNTERS,
          "autovacuum=off",
          "max_parallel_workers_per_gather=0");

  @AutoClose private Client dba = Client.withAmaze(CLUSTER, Events.TABLE);

  @Test
  void aLookupGetsFastAndNoCallOfTheTrappedStatementMeetsTheSlowPlan() throws Exception {
    dba.repeat(5, Events.LOOKUP);
    long usual = Events.blocks(dba, Events.TRAPPED);
    String run = Builds.runOf(dba, Events.INDEX);
    try (Connection bound = CLUSTER.connectWithBinding(dba.database(), "postgres");
        PreparedStatement prepared = bound.prepareStatement(Events.TRAPPED.replace("77", "?"));
        Client application = dba.as("postgres")) {
      prepared.setInt(1, 77);
      AtomicInteger rounds = new AtomicInteger();
      AtomicBoolean stop = new AtomicBoolean();
      CompletableFuture<String> loop =
          Builds.inBackground(
              () -> {
                while (!stop.get()) {
                  application.run(Events.TRAPPED, "SELECT pg_sleep(0.005)");
                  assertThatCode(prepared::execute).doesNotThrowAnyException();
                  rounds.incrementAndGet();
                }
              });
      Await.until(30, () -> rounds.get() > 15);
      dba.run("CALL amaze_apply(" + run + ")");
      int applied = rounds.get();
      Await.until(30, () -> rounds.get() > applied + 15);
      stop.set(true);
      assertThat(loop.join()).isEmpty();

      // The trial's own calls are not counted, and one call with the slow plan would show.
      List<Map<String, String>> entries =
          dba.rows(
              "SELECT calls, shared_blks_hit + shared_blks_read AS blocks FROM pg_stat_statements"
                  + " WHERE query LIKE 'SELECT * FROM events WHERE account%'"
                  + " AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database())");
      assertThat(entries.stream().mapToLong(entry -> Long.parseLong(entry.get("calls"))).sum())
          .isEqualTo(2L * rounds.get());
      assertThat(entries.stream().mapToLong(entry -> Long.parseLong(entry.get("blocks"))).sum())
          .isLessThan(2 * rounds.get() * usual + Events.SLOW_BLOCKS / 2);
    }
    assertThat(dba.value("SELECT pg_stat_get_numscans('amaze_at'::regclass)")).isEqualTo("0");
    assertThat(Events.blocks(dba, Events.LOOKUP.replace("%d", "7"))).isLessThan(10);
    assertThat(dba.rows("SELECT trial, proved_pct > 50 AS most FROM amaze.indexes"))
        .containsExactly(Map.of("trial", "proved", "most", "t"));
    assertThat(dba.column("SELECT query FROM amaze.hidden_indexes"))
        .isNotEmpty()
        .allMatch(query -> query.startsWith("SELECT * FROM events WHERE account = $1"));
    assertThat(dba.value("SELECT amaze_report()"))
        .contains("saved in trials, as measured", "proved, not verified yet")
        .containsSubsequence("<h2>Trials", "The statement &#34;SELECT", "went from");

    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(dba.rows("TABLE amaze.hidden_indexes")).isEmpty();
    dba.run("CALL amaze_apply(" + run + ", '{\"prove\": false}')");
    assertThat(Events.blocks(dba, Events.TRAPPED)).isGreaterThan(Events.SLOW_BLOCKS);
  }

  @Test
  void aPreparedStatementIsNotLuredIntoAGenericPlan() {
    // This account is rare, so its custom plan never reads the index. An average one is not.
    dba.run(
        "UPDATE events SET account = 100 + at % 3 WHERE at <= 59990",
        "VACUUM FULL events",
        "ALTER TABLE events ALTER account SET STATISTICS 1000",
        "ANALYZE events");
    assertThat(blocksOncePrepared()).isLessThan(100);
    dba.repeat(5, Events.LOOKUP);
    String run = Builds.apply(dba, Events.INDEX);

    assertThat(blocksOncePrepared()).isLessThan(100);
    dba.run(
        "CALL amaze_revert(" + run + ")", "CALL amaze_apply(" + run + ", '{\"prove\": false}')");
    assertThat(blocksOncePrepared()).isGreaterThan(Events.SLOW_BLOCKS);
  }

  @Test
  void aLaterNightShowsAnIndexThatNoLongerTrapsAndTellsOfALostPreload() throws Exception {
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(5, Events.TRAPPED);
    Builds.apply(dba, Events.INDEX);
    String outcomes = "SELECT ratio FROM amaze.outcomes ORDER BY (sketches->>'risk')::float8";
    List<String> tried = dba.column(outcomes);
    assertThat(tried).map(ratio -> Double.parseDouble(ratio) > 1).containsExactly(false, true);
    String night = "CALL amaze_tune('1GB', '{\"min_saving_pct\": 100}')";
    dba.repeat(6, Events.LOOKUP);
    dba.run(night);
    assertThat(dba.rows("TABLE amaze.hidden_indexes")).hasSize(1);
    assertThat(dba.column(outcomes)).isEqualTo(tried);

    restartWith("pg_stat_statements");
    try {
      dba.repeat(5, Events.LOOKUP);
      dba.run(night);
      assertThat(dba.messages())
          .anyMatch(line -> line.matches("WARNING: amaze_at .* is exposed: .*not preloaded.*"));
      assertThat(dba.error("CALL amaze_tune('1GB', '{\"prove\": true}')").getMessage())
          .isEqualTo("the option prove needs amaze in shared_preload_libraries");
    } finally {
      restartWith("pg_stat_statements,amaze");
    }

    assertThat(Events.blocks(dba, Events.TRAPPED)).isLessThan(Events.SLOW_BLOCKS);
    dba.run("UPDATE events SET account = 77 WHERE at <= 20", "VACUUM events");
    dba.repeat(5, Events.TRAPPED);
    dba.run(night);
    assertThat(dba.rows("TABLE amaze.hidden_indexes")).isEmpty();
    assertThat(dba.value("EXPLAIN (FORMAT JSON) " + Events.TRAPPED)).contains("amaze_at");
  }

  @Test
  void anIndexThatOnlyTrapsAGivenQueryIsDroppedAndNotBuiltAgain() {
    String run =
        dba.value(
            "SELECT run_id FROM amaze_evaluate(ARRAY['CREATE INDEX %s'], queries => ARRAY['%s'])"
                .formatted(Events.INDEX, Events.TRAPPED));
    dba.run("CALL amaze_apply(" + run + ")", "CALL amaze_apply(" + run + ")");

    assertThat(dba.messages()).anyMatch(line -> line.contains("it has failed its trial"));
    assertThat(Builds.indexes(dba)).isEmpty();
    assertThat(dba.column("SELECT trial || ' ' || proved_pct FROM amaze.builds"))
        .containsExactly("rejected 0.00");
  }

  @Test
  void aTrappedStatementDoesNotMeetTheSlowPlanWithAListOfANewLength() {
    String trapped = Events.TRAPPED.replace("= 77", "= 77 AND (%s)");
    List<String> later =
        Stream.of("visits IN (0, 1, 2)", "visits = 0", "visits = 0 OR visits = 1 OR visits = 2")
            .map(trapped::formatted)
            .toList();
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(5, trapped.formatted("visits IN (0, 1)"));
    String run = Builds.apply(dba, Events.INDEX);

    assertThat(later).allMatch(sql -> Events.blocks(dba, sql) < Events.SLOW_BLOCKS);
    assertThat(Events.blocks(dba, Events.LOOKUP.replace("%d", "7"))).isLessThan(10);
    assertThat(dba.column("SELECT trial FROM amaze.builds")).containsExactly("proved");
    dba.run(
        "CALL amaze_revert(" + run + ")", "CALL amaze_apply(" + run + ", '{\"prove\": false}')");
    assertThat(later).allMatch(sql -> Events.blocks(dba, sql) > Events.SLOW_BLOCKS);
  }

  @Test
  void aTrappedWriteInAFunctionStaysHiddenAndIsTriedAgainUnderANewQueryIdentifier() {
    String write =
        "UPDATE events SET tag = tag WHERE tag = (SELECT tag FROM events WHERE account = wanted ORDER BY at LIMIT 1) AND account = wanted";
    dba.run(
        "CREATE FUNCTION touch(wanted int) RETURNS void LANGUAGE plpgsql AS 'BEGIN "
            + write
            + "; END'");
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(3, "SELECT touch(77)");
    Builds.apply(dba, Events.INDEX);
    String recorded = dba.value("SELECT queryid FROM amaze.hidings");
    // As a restore does.
    dba.run("UPDATE amaze.hidings SET queryid = 4711");

    assertThat(Events.blocks(dba, "SELECT touch(77)")).isLessThan(Events.SLOW_BLOCKS);
    dba.run("CALL amaze_tune('1GB', '{\"min_saving_pct\": 100}')");
    assertThat(dba.column("SELECT queryid FROM amaze.hidings")).containsExactly(recorded);
  }

  @Test
  void aDbaWhoTakesOverAnIndexIsToldThatItIsNoLongerHidden() {
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(5, Events.TRAPPED);
    Builds.apply(dba, Events.INDEX);
    dba.run("COMMENT ON INDEX amaze_at IS 'ours'", "CALL amaze_verify()");

    assertThat(dba.messages())
        .anyMatch(
            line ->
                line.matches(
                    "WARNING: amaze_at .* is exposed: the statement \"SELECT .*a call went from.*"));
  }

  @Test
  void aStatementThatReadsASettingOfItsSessionKeepsItsPlan() {
    String account = "nullif(current_setting('app.account', true), '')::int";
    String role = "tenant_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON events TO " + role,
        "ALTER TABLE events ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY own ON events USING (account = " + account + ")");
    String feed = "SELECT tag FROM events ORDER BY at LIMIT 5";
    String night = "CALL amaze_tune('1GB', '{\"min_saving_pct\": 100}')";
    try (Client tenant = dba.as(role)) {
      tenant.run("SET app.account = 77");
      tenant.repeat(5, feed);
      tenant.repeat(5, "SELECT count(*) FROM events");
      dba.repeat(5, Events.LOOKUP);
      Builds.apply(dba, Events.INDEX);
      dba.run(night);

      assertThat(Events.blocks(tenant, feed)).isLessThan(Events.SLOW_BLOCKS);
      assertThat(dba.column("SELECT reason FROM amaze.hidden_indexes"))
          .singleElement()
          .asString()
          .contains("setting app.account");
      dba.run("DELETE FROM amaze.hidings");
      assertThat(Events.blocks(tenant, feed)).isGreaterThan(Events.SLOW_BLOCKS);
    }
  }

  @Test
  void aCallThatNoLongerFindsItsRowsProvesNothing() {
    dba.repeat(5, Events.LOOKUP);
    String run = Builds.runOf(dba, Events.INDEX);
    dba.run("SELECT tag FROM events WHERE at > 59990", "DELETE FROM events WHERE at + 0 > 59990");
    dba.run("CALL amaze_apply(" + run + ")");

    assertThat(dba.column("SELECT reason FROM amaze.hidden_indexes"))
        .singleElement()
        .asString()
        .contains("now finds none");
  }

  @Test
  void anIndexThatAmazeNoLongerManagesStaysHiddenFromItsTrappedStatement() {
    dba.run(
        "ALTER TABLE events RENAME TO early",
        "CREATE TABLE events (LIKE early INCLUDING INDEXES) PARTITION BY LIST (visits)",
        "ALTER TABLE events ATTACH PARTITION early FOR VALUES IN (0)",
        "ANALYZE events");
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(5, Events.TRAPPED);
    Builds.apply(dba, Events.INDEX);
    dba.run(
        "CREATE TABLE late (LIKE events INCLUDING INDEXES)",
        "ALTER TABLE events ATTACH PARTITION late FOR VALUES IN (1)",
        "CALL amaze_tune('1GB', '{\"min_saving_pct\": 100}')");

    assertThat(dba.messages()).anyMatch(line -> line.contains("no longer manages amaze_at"));
    assertThat(dba.messages()).noneMatch(line -> line.contains("exposed"));
    assertThat(Events.blocks(dba, Events.TRAPPED)).isLessThan(Events.SLOW_BLOCKS);
    dba.run("DROP INDEX amaze_at", "CALL amaze_verify()");
    assertThat(dba.rows("TABLE amaze.hidings")).isEmpty();
  }

  @Test
  void indexesThatHelpOnlyTogetherBothStay() {
    dba.repeat(3, "SELECT * FROM events WHERE at = %d OR tag = 'secret9'");
    Builds.apply(dba, Events.INDEX, "amaze_tag ON events (tag)");

    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved", "proved");
  }

  @Test
  void anInterruptedTrialLeavesItsIndexHiddenUntilTheNextCall() throws Exception {
    String run = interruptTrial();
    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("pending");
    assertThat(dba.value("SELECT unfinished FROM amaze.status")).isEqualTo("1");
    assertThat(Events.blocks(dba, Events.LOOKUP.replace("%d", "7"))).isGreaterThan(100);
    dba.run("CALL amaze_revert(" + run + ")");
    assertThat(Builds.indexes(dba)).isEmpty();

    interruptTrial();
    dba.run("CALL amaze_verify()");
    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved");
    assertThat(Events.blocks(dba, Events.LOOKUP.replace("%d", "7"))).isLessThan(10);
    assertThat(Events.blocks(dba, Events.TRAPPED)).isLessThan(Events.SLOW_BLOCKS);
  }

  @Test
  void aPendingIndexOutlastsTheRevertOfAnotherRunAndAnyApplyEndsItsTrial() throws Exception {
    dba.run("CREATE TABLE others AS SELECT 1 AS id");
    String other = Builds.apply(dba, "amaze_id ON others (id)");
    interruptTrial();
    dba.run("CALL amaze_revert(" + other + ")");

    assertThat(dba.column("SELECT index_name || ' ' || trial FROM amaze.indexes"))
        .containsExactly("amaze_at pending");
    assertThat(dba.value("SELECT unfinished FROM amaze.status")).isEqualTo("1");
    assertThat(dba.column("SELECT index_name FROM amaze.hidden_indexes WHERE in_effect"))
        .containsExactly("amaze_at");

    dba.run("CALL amaze_apply(" + other + ")");
    assertThat(dba.value("SELECT unfinished FROM amaze.status")).isEqualTo("0");
    assertThat(Events.blocks(dba, Events.LOOKUP.replace("%d", "7"))).isLessThan(10);
    assertThat(Events.blocks(dba, Events.TRAPPED)).isLessThan(Events.SLOW_BLOCKS);
  }

  @Test
  void anInterruptedTrialWhoseSamplesAreLostShowsNothing() throws Exception {
    String run = interruptTrial();
    dba.run("SELECT pg_stat_statements_reset()");
    dba.repeat(5, Events.LOOKUP);
    dba.run("CALL amaze_apply(" + run + ")");

    assertThat(dba.messages()).anyMatch(line -> line.contains("its trial was interrupted"));
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  private long blocksOncePrepared() {
    dba.run("DEALLOCATE ALL", "PREPARE latest AS " + Events.TRAPPED.replace("77", "$1"));
    dba.repeat(7, "EXECUTE latest(77)");
    return Events.blocks(dba, "EXECUTE latest(77)");
  }

  /** Cancels an apply whose trial waits for a table that one of the statements joins. */
  private String interruptTrial() throws Exception {
    dba.run("CREATE TABLE IF NOT EXISTS gate (at int)");
    dba.repeat(5, Events.LOOKUP);
    dba.repeat(5, Events.TRAPPED);
    dba.run("SELECT FROM events JOIN gate USING (at)");
    String run = Builds.runOf(dba, Events.INDEX);
    try (Client locker = dba.as("postgres");
        Client caller = dba.as("postgres").useSidecarProcess()) {
      locker.run("BEGIN", "LOCK gate");
      CompletableFuture<String> ended =
          Builds.inBackground(caller, "CALL amaze_apply(" + run + ")");
      Await.until(
          60,
          () ->
              !dba.rows("SELECT FROM amaze.journal WHERE action = 'try' AND run_id = " + run)
                  .isEmpty());
      caller.cancel();
      assertThat(ended.join()).contains("canceling statement");
    }
    return run;
  }

  private void restartWith(String libraries) throws InterruptedException {

    dba.close();
    CLUSTER.restart("shared_preload_libraries=" + libraries);
    dba = Await.recovery(60, dba);
  }
}
