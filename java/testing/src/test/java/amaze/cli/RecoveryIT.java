package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An apply or a revert is stopped at each of its steps in turn: before every write to the journal
 * or the ledger, and at both ends of every DDL statement. By default the ways of stopping it take
 * turns. With the property amaze.full, each is tried at each step.
 */
class RecoveryIT {
  private static final String GATE =
      """
      CREATE SEQUENCE step; CREATE SEQUENCE stop_at MINVALUE 0; CREATE SEQUENCE also_after MINVALUE 0;
      CREATE FUNCTION pass() RETURNS void LANGUAGE plpgsql AS $$
      DECLARE own bigint;
      BEGIN
        IF current_setting('application_name') = 'amaze sidecar' THEN
          own := nextval('public.step');
          WHILE (SELECT own = s.last_value OR (own > s.last_value AND s.last_value > 0 AND a.last_value = 1)
                 FROM public.stop_at s, public.also_after a) LOOP
            PERFORM pg_sleep(0.01);
          END LOOP;
        END IF;
      END $$;
      CREATE FUNCTION on_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM public.pass(); RETURN NEW; END $$;
      CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM public.pass(); END $$;
      CREATE TRIGGER gate BEFORE INSERT ON amaze.journal EXECUTE FUNCTION on_write();
      CREATE TRIGGER gate BEFORE INSERT OR UPDATE ON amaze.builds FOR EACH ROW EXECUTE FUNCTION on_write();
      CREATE TRIGGER gate BEFORE INSERT OR UPDATE ON amaze.drops FOR EACH ROW EXECUTE FUNCTION on_write();
      CREATE EVENT TRIGGER gate_in ON ddl_command_start WHEN TAG IN ('CREATE INDEX', 'DROP INDEX') EXECUTE FUNCTION on_ddl();
      CREATE EVENT TRIGGER gate_out ON ddl_command_end WHEN TAG IN ('CREATE INDEX', 'DROP INDEX') EXECUTE FUNCTION on_ddl();
      CREATE TABLE logs (day int, note text) PARTITION BY RANGE (day);
      CREATE TABLE logs_old PARTITION OF logs FOR VALUES FROM (0) TO (10);
      CREATE TABLE logs_new PARTITION OF logs FOR VALUES FROM (10) TO (20);
      INSERT INTO logs SELECT g % 20, 'Note ' || g FROM generate_series(1, 2000) g;
      CREATE TABLE notes AS TABLE logs;
      ANALYZE
      """;

  private enum Kill {
    CANCEL,
    SIDECAR,
    CRASH
  }

  @AutoClose private static Cluster cluster;

  @AutoClose private Client dba;

  @BeforeAll
  static void start() {
    cluster = new Cluster("autovacuum=off");
  }

  @BeforeEach
  void connect() {
    dba = Client.ofEmptyDatabase(cluster);
    dba.run("CREATE EXTENSION amaze CASCADE", GATE);
  }

  @Test
  void theNextApplyFinishesOrCleansUp() throws Exception {
    String apply = "CALL amaze_apply(" + Builds.runOf(dba, "lowered ON logs (lower(note))") + ")";
    int steps = count(apply);
    List<String> whole = Builds.indexes(dba);
    assertThat(whole).hasSize(3);
    for (int step = 1; step <= steps; step++) {
      for (Kill kill : killsAt(step)) {
        dba.run("DROP INDEX lowered", "TRUNCATE amaze.builds");
        interrupt(apply, step, kill);
        dba.run(apply);
        String when = kill + " at step " + step;
        assertThat(Builds.indexes(dba)).as(when).isEqualTo(whole);
        assertThat(dba.column("SELECT state FROM amaze.indexes")).as(when).containsExactly("live");
        assertThat(
                dba.value(
                    "SELECT count(*) FROM pg_stats WHERE starts_with(tablename::text, 'lowered')"))
            .as(when)
            .isEqualTo("2");
      }
    }
    System.out.println("An apply has recovered at each of its " + steps + " steps.");
  }

  @Test
  void theNextRevertFinishesADrop() throws Exception {
    String run = Builds.apply(dba, "plain ON notes (note)");
    String revert = "CALL amaze_revert(" + run + ")";
    int steps = count(revert);
    // The last step only writes the outcome, and the first ones only note a size.
    for (int step = Boolean.getBoolean("amaze.full") ? 1 : steps - 3; step <= steps; step++) {
      for (Kill kill : killsAt(step)) {
        dba.run("CALL amaze_apply(" + run + ")");
        assertThat(Builds.indexes(dba)).containsExactly("plain");
        interrupt(revert, step, kill);
        dba.run(revert);
        assertThat(Builds.indexes(dba)).as(kill + " at step " + step).isEmpty();
        assertThat(dba.rows("TABLE amaze.indexes")).isEmpty();
      }
    }
  }

  @Test
  void theNextApplyOrRevertEndsTheDropOfARedesign() throws Exception {
    dba.run("CREATE INDEX old ON notes (note)", "COMMENT ON INDEX old IS 'mine'");
    List<String> before = dba.column(RedesignIT.CATALOG);
    String run =
        dba.value(
            "SELECT run_id FROM amaze_redesign(NULL, '{TABLE notes}', " + RedesignIT.ANY_AGE + ")");
    String apply = "CALL amaze_apply(" + run + ")";
    String revert = "CALL amaze_revert(" + run + ")";
    int steps = count(apply);
    dba.run(revert);

    for (int step = 1; step <= steps; step++) {
      for (Kill kill : killsAt(step)) {
        String when = kill + " at step " + step;
        interrupt(apply, step, kill);
        if (step % 2 == 0) {
          dba.run(apply);
          assertThat(Builds.indexes(dba)).as(when).isEmpty();
        }
        dba.run(revert);
        assertThat(dba.column(RedesignIT.CATALOG)).as(when).isEqualTo(before);
      }
    }
  }

  @Test
  void aCanceledBuildIsDroppedAtOnce() throws Exception {
    try (Client caller = dba.as("postgres").useSidecarProcess()) {
      CompletableFuture<String> ended = buildHalfway(caller);
      caller.cancel();
      assertThat(ended.join()).contains("canceling statement");
    }
    Await.until(10, () -> Builds.indexes(dba).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"killed", "cut off", "stopped and canceled"})
  void aBuildWhoseSidecarHasDiedIsDroppedWithoutAnotherCall(String how) throws Exception {
    try (Client caller = dba.as("postgres").useSidecarProcess()) {
      CompletableFuture<String> ended = buildHalfway(caller);
      String sidecar = String.join(" ", cluster.processes("amaze.jar"));
      switch (how) {
        case "killed" -> cluster.shell("kill -KILL " + sidecar);
        case "cut off" ->
            dba.run(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'amaze sidecar'");
        default -> {
          cluster.shell("kill -STOP " + sidecar);
          caller.cancel();
        }
      }
      assertThat(ended.join()).isNotEmpty();
    }
    Await.until(30, () -> Builds.indexes(dba).isEmpty());
    Await.until(10, () -> cluster.processes("amaze worker").isEmpty());
    assertThat(dba.column("SELECT fate FROM amaze.builds")).containsExactly("interrupted");
  }

  @Test
  void aBuildThatTheServerHasCrashedInIsDroppedWithoutAnotherCall() throws Exception {
    try (Client caller = dba.as("postgres").useSidecarProcess()) {
      CompletableFuture<String> ended = buildHalfway(caller);
      dba.run(
          "INSERT INTO amaze.nights (role_name, started_at, outcome, arguments) VALUES (user, now(), 'running', '{}')");
      crash(dba.value("SELECT pg_backend_pid()"));
      assertThat(ended.join()).isNotEmpty();
    }
    dba.run("SELECT setval('stop_at', 0)");
    Await.until(30, () -> Builds.indexes(dba).isEmpty());
    Await.until(10, () -> cluster.processes("amaze worker").isEmpty());
    assertThat(dba.column("SELECT fate FROM amaze.builds")).containsExactly("interrupted");
    assertThat(dba.column("SELECT outcome FROM amaze.nights")).containsExactly("interrupted");
    assertThat(keptJobs()).isEmpty();
  }

  /** This Java never answers, and kills its worker when it is to clean up. */
  @Test
  void aCleanUpThatCrashesTheServerIsNotTriedAgain() throws Exception {
    String java =
        cluster.write(
            "crashing",
            "#!/bin/sh\ncase $* in *cleanup) echo cleanup >>\"$0.log\"; kill -9 $PPID ;; *) echo call >>\"$0.log\"; exec sleep 60 ;; esac\n");
    cluster.shell(
        "chmod +x "
            + java
            + "; touch "
            + java
            + ".log; touch -d yesterday \"$PGDATA/pg_stat_tmp/amaze_job.1\"");
    long restarts = restarts();
    try (Client caller = dba.as("postgres")) {
      caller.run("SET amaze.java = '" + java + "'");
      CompletableFuture<String> ended = Builds.inBackground(caller, "CALL amaze_verify()");
      Await.until(30, () -> cluster.shell("cat " + java + ".log").equals("call"));
      assertThat(keptJobs()).singleElement().isNotEqualTo("amaze_job.1");
      cluster.shell("kill -9 " + dba.value("SELECT pg_backend_pid()"));
      assertThat(ended.join()).isNotEmpty();
    }
    Await.until(60, () -> restarts() >= restarts + 2);
    dba = Await.recovery(30, dba);
    Await.until(10, () -> cluster.processes("amaze worker").isEmpty());

    assertThat(cluster.shell("cat " + java + ".log").lines()).containsExactly("call", "cleanup");
    assertThat(restarts()).isEqualTo(restarts + 2);
    assertThat(keptJobs()).isEmpty();
  }

  private static long restarts() {
    return cluster.log().lines().filter(line -> line.contains("reinitializing")).count();
  }

  private List<String> keptJobs() {
    return dba.column("SELECT name FROM pg_ls_dir('pg_stat_tmp') AS name WHERE name LIKE 'amaze%'");
  }

  private void crash(String backend) throws InterruptedException {
    cluster.shell("kill -9 " + backend);
    Await.until(30, () -> !isUp(dba));
    dba = Await.recovery(30, dba);
  }

  private CompletableFuture<String> buildHalfway(Client caller) throws Exception {
    String apply = "CALL amaze_apply(" + Builds.runOf(dba, "plain ON notes (note)") + ")";
    dba.run("SELECT setval('step', 1, false), setval('stop_at', 4)");
    CompletableFuture<String> ended = Builds.inBackground(caller, apply);
    Await.until(30, () -> dba.value("SELECT last_value FROM step").equals("4"));
    assertThat(Builds.indexes(dba)).singleElement().asString().endsWith("INVALID");
    return ended;
  }

  private int count(String call) {
    dba.run("SELECT setval('step', 1, false)", call);
    return Integer.parseInt(dba.value("SELECT last_value FROM step"));
  }

  private static List<Kill> killsAt(int step) {
    return Boolean.getBoolean("amaze.full")
        ? List.of(Kill.values())
        : List.of(Kill.values()[step % Kill.values().length]);
  }

  private void interrupt(String call, int step, Kill kill) throws Exception {
    // The clean-up after an earlier crash must not take this call's place at the gate.
    Await.until(30, () -> keptJobs().isEmpty() && cluster.processes("amaze worker").isEmpty());
    // amaze gives up a step that blocks the application after 400 ms, and tries again. If only that
    // step were held, the call could end before a slow test has killed it.
    dba.run(
        "SELECT setval('step', 1, false), setval('also_after', 1), setval('stop_at', "
            + step
            + ")");
    try (Client caller = dba.as("postgres").useSidecarProcess()) {
      String backend = caller.value("SELECT pg_backend_pid()");
      CompletableFuture<String> ended = Builds.inBackground(caller, call);
      Await.until(
          30,
          () ->
              Integer.parseInt(dba.value("SELECT last_value * is_called::int FROM step")) >= step);
      switch (kill) {
        case CANCEL -> caller.cancel();
        case SIDECAR ->
            cluster.shell("kill -9 " + String.join(" ", cluster.processes("amaze.jar")));
        case CRASH -> crash(backend);
      }
      dba.run("SELECT setval('stop_at', 0)");
      assertThat(ended.join()).as(kill + " at step " + step).isNotEmpty();
    }
  }

  private static boolean isUp(Client client) {
    try {
      return client.value("SELECT 1").equals("1");
    } catch (IllegalStateException gone) {
      return false;
    }
  }
}
