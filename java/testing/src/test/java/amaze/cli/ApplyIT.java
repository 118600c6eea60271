package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** amaze_apply and amaze_revert. */
class ApplyIT {
  static final String PARTITIONED =
      """
      CREATE TABLE logs (day int, kind int, note text) PARTITION BY RANGE (day);
      CREATE TABLE logs_old PARTITION OF logs FOR VALUES FROM (0) TO (10);
      CREATE TABLE logs_new PARTITION OF logs FOR VALUES FROM (10) TO (20) PARTITION BY HASH (kind);
      CREATE TABLE logs_new_all PARTITION OF logs_new FOR VALUES WITH (MODULUS 1, REMAINDER 0);
      INSERT INTO logs SELECT g % 20, g % 997, 'Note ' || g FROM generate_series(1, 5000) g;
      ANALYZE logs
      """;

  @AutoClose private final Client dba = Client.withAmaze(Client.ORDERS);

  @Test
  void buildsAdviceOnceAndTakesItBack() {
    dba.repeat(5, "SELECT * FROM orders WHERE customer_id = %d");
    dba.repeat(5, "SELECT * FROM orders WHERE lower(status) || id = 'held%d'");
    dba.repeat(5, "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d");
    List<Map<String, String>> advice = dba.rows("SELECT * FROM amaze_recommend('100MB')");
    String run = advice.get(0).get("run_id");
    List<String> names = advice.stream().map(row -> row.get("index_name")).toList();
    assertThat(names).hasSizeGreaterThan(1);

    dba.run("CALL amaze_apply(" + run + ", '{\"dry_run\": true}')");
    assertThat(dba.messages()).last().asString().contains("[dry run] " + names.size() + " built");
    assertThat(Builds.indexes(dba)).isEmpty();

    dba.run("CALL amaze_apply(" + run + ", '{\"indexes\": [\"" + names.get(1) + "\"]}')");
    assertThat(Builds.indexes(dba)).containsExactly(names.get(1));
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(Builds.indexes(dba)).containsExactlyInAnyOrderElementsOf(names);
    assertThat(dba.value("SELECT obj_description('" + names.get(0) + "'::regclass)"))
        .contains("amaze for run " + run);
    assertThat(dba.value("SELECT owned_bytes FROM amaze.status"))
        .isEqualTo(Long.toString(Builds.bytes(dba)));

    int steps = Builds.steps(dba);
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(Builds.steps(dba)).isEqualTo(steps);

    Outcome reverted =
        Cluster.shared().amaze(dba.database(), "revert", "--run-id", run, "--format", "json");
    assertThat(Json.parse(reverted.text()).findValuesAsText("index_name"))
        .containsExactlyInAnyOrderElementsOf(names);
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void buildsPartitionByPartitionAndAnalyzesAnExpression() {
    dba.run(PARTITIONED);
    String run =
        Builds.apply(
            dba, "\"by \"\"kind\"\"; --\" ON logs (kind)", "lowered ON orders (lower(note))");
    assertThat(Builds.indexes(dba)).hasSize(5).noneMatch(name -> name.contains("INVALID"));
    assertThat(dba.column("SELECT detail FROM amaze.journal WHERE action = 'build'"))
        .hasSize(3)
        .allMatch(sql -> sql.contains("CONCURRENTLY"));
    assertThat(dba.value("SELECT count(*) FROM pg_stats WHERE tablename = 'lowered'"))
        .isEqualTo("1");

    dba.run(
        "CREATE TABLE logs_next PARTITION OF logs FOR VALUES FROM (20) TO (30)",
        "CALL amaze_revert(" + run + ")");
    assertThat(Builds.indexes(dba)).isEmpty();
  }

  @Test
  void skipsAdviceThatNoLongerHolds() {
    dba.run("CREATE TABLE gone AS TABLE orders", "CREATE TABLE shrunk AS TABLE orders", "ANALYZE");
    String run =
        Builds.runOf(
            dba,
            "twin ON orders (customer_id)",
            "retyped ON orders (shop_id)",
            "orphan ON gone (id)",
            "tiny ON shrunk (id)",
            "sound ON orders (placed)");
    dba.run(
        "CREATE INDEX own ON orders (customer_id, id)",
        "ALTER TABLE orders ALTER shop_id TYPE text",
        "DROP TABLE gone",
        "DELETE FROM shrunk WHERE id > 10",
        "ANALYZE shrunk");
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(String.join("\n", dba.messages()))
        .contains(
            "own does this already",
            "\"shop_id\" is now of type text",
            "orphan on public.gone: the advice no longer holds",
            "to 10 rows");
    assertThat(Builds.indexes(dba)).containsExactly("own", "sound");
  }

  @Test
  void keepsTheBudgetWhenTheEstimateWasWrong() {
    String run = Builds.runOf(dba, "wide ON orders (id, note)", "narrow ON orders (shop_id)");
    dba.run(
        "UPDATE amaze.runs SET budget_bytes = 1000000",
        "UPDATE amaze.run_indexes SET size_bytes = 8192",
        "CALL amaze_apply(" + run + ")");
    assertThat(dba.messages()).anyMatch(message -> message.startsWith("WARNING: dropped wide"));
    assertThat(Builds.indexes(dba)).containsExactly("narrow");
  }

  @Test
  void neverDropsWhatIsNotItsOwnAnyMore() {
    String run =
        Builds.apply(
            dba,
            "replaced ON orders (customer_id)",
            "adopted ON orders (shop_id)",
            "renamed ON orders (placed)",
            "clustered ON orders (status)");
    String unique =
        dba.value(
            "SELECT run_id FROM amaze_evaluate(ARRAY['CREATE UNIQUE INDEX backing ON orders (id, note)'])");
    dba.run(
        "CALL amaze_apply(" + unique + ")",
        "ALTER TABLE orders ADD UNIQUE USING INDEX backing",
        "CREATE TABLE copied (LIKE orders INCLUDING ALL)",
        "DROP INDEX replaced",
        "CREATE INDEX replaced ON orders (customer_id)",
        "COMMENT ON INDEX adopted IS 'ours now'",
        "ALTER INDEX renamed RENAME TO still_amazes",
        "ALTER TABLE orders CLUSTER ON clustered");
    List<String> others = new ArrayList<>(Builds.indexes(dba));
    others.remove("still_amazes");
    dba.run("CALL amaze_revert(" + run + ")", "CALL amaze_revert(" + unique + ")");
    assertThat(dba.messages()).anyMatch(message -> message.contains("it backs a constraint"));
    assertThat(Builds.indexes(dba)).isEqualTo(others);
  }

  @Test
  void isForTheTablesOwnerAndOutsideTransactions() {
    String role = "builder_" + dba.database();
    dba.run(
        "CREATE ROLE " + role + " LOGIN",
        "GRANT SELECT ON orders TO " + role,
        "GRANT CREATE ON SCHEMA public TO " + role,
        "GRANT EXECUTE ON ALL ROUTINES IN SCHEMA public TO " + role);
    String foreign = Builds.apply(dba, "theirs ON orders (placed)");
    try (Client user = dba.as(role)) {
      String run = Builds.runOf(user, "mine ON orders (shop_id)");
      assertThat(user.error("CALL amaze_apply(" + run + ")").getMessage())
          .isEqualTo("must be owner of table public.orders");
      assertThat(user.error("CALL amaze_revert(" + foreign + ")").getSQLState()).isEqualTo("42501");
      assertThat(user.error("CALL amaze_apply(" + foreign + ")").getMessage())
          .contains("another role's");
      assertThat(user.error("CALL amaze_apply(NULL)").getMessage()).contains("NULL");
      assertThat(user.error("CALL amaze_apply(" + run + ", '{\"indexes\": [\"x\"]}')").getHint())
          .contains("mine");
      user.run("BEGIN");
      assertThat(user.error("CALL amaze_apply(" + run + ")").getHint()).contains("COMMIT first");
      user.run("ROLLBACK");
      dba.run("ALTER TABLE orders OWNER TO " + role);
      user.run("CALL amaze_apply(" + run + ")");
    }
    assertThat(Builds.indexes(dba)).containsExactly("mine", "theirs");
  }

  @Test
  void backsOffFromALockAndIsAloneInItsDatabase() throws InterruptedException {
    String run = Builds.runOf(dba, "waited ON orders (shop_id)");
    try (Client holder = dba.as("postgres");
        Client first = dba.as("postgres")) {
      holder.run("BEGIN", "LOCK orders IN SHARE UPDATE EXCLUSIVE MODE");
      assertThat(
              dba.error(
                      "CALL amaze_apply("
                          + run
                          + ", '{\"lock_timeout\": \"100ms\", \"patience\": \"300ms\"}')")
                  .getMessage())
          .contains("1 put off");
      assertThat(Builds.indexes(dba)).isEmpty();

      int steps = Builds.steps(dba);
      CompletableFuture<String> applied =
          Builds.inBackground(
              first, "CALL amaze_apply(" + run + ", '{\"lock_timeout\": \"100ms\"}')");
      Await.until(30, () -> Builds.steps(dba) > steps + 1);
      dba.run(
          "SET lock_timeout = '50ms'",
          "UPDATE orders SET note = '' WHERE id = 1",
          "RESET lock_timeout");
      assertThat(dba.error("CALL amaze_revert(" + run + ")").getMessage())
          .contains("changing this database's indexes already");
      holder.run("COMMIT");
      assertThat(applied.join()).isEmpty();
      assertThat(first.messages())
          .anyMatch(message -> message.contains("holds a lock on its table"));
    }
    assertThat(Builds.indexes(dba)).containsExactly("waited");
  }

  @Test
  void aSecondCallThatWaitsForItsTurnCostsTheFirstNoBuild() throws InterruptedException {
    String call =
        "CALL amaze_apply("
            + Builds.runOf(dba, "once ON orders (shop_id)")
            + ", '{\"lock_timeout\": \"1min\"}')";
    String sessions =
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND ";
    try (Client writer = dba.as("postgres");
        Client first = dba.as("postgres");
        Client second = dba.as("postgres")) {
      writer.run("BEGIN", "LOCK orders IN ROW EXCLUSIVE MODE");
      CompletableFuture<String> applied = Builds.inBackground(first, call);
      Await.until(30, () -> !dba.rows(sessions + "wait_event = 'virtualxid'").isEmpty());
      CompletableFuture<String> queued = Builds.inBackground(second, call);
      Await.until(30, () -> !dba.rows(sessions + "query LIKE '%advisory_lock%'").isEmpty());
      // Past deadlock_timeout, so that it would be the build that finds a deadlock and loses it.
      Thread.sleep(1_200);
      writer.run("COMMIT");

      assertThat(applied.join()).isEmpty();
      assertThat(queued.join()).matches("(?s)|.*indexes already.*");
    }
    assertThat(dba.rows("SELECT FROM amaze.journal WHERE action = 'build'")).hasSize(1);
  }

  @Test
  void givesWayToAMigration() throws InterruptedException {
    String run = Builds.runOf(dba, "later ON orders (shop_id)");
    try (Client reader = dba.as("postgres");
        Client first = dba.as("postgres")) {
      reader.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      CompletableFuture<String> applied =
          Builds.inBackground(first, "CALL amaze_apply(" + run + ")");
      Await.until(
          30,
          () ->
              !dba.rows(
                      "SELECT 1 FROM pg_stat_progress_create_index WHERE phase = 'waiting for old snapshots'")
                  .isEmpty());
      dba.run("SET lock_timeout = '3s'", "ALTER TABLE orders ADD extra int");
      reader.run("COMMIT");
      assertThat(applied.join()).isEmpty();
    }
    assertThat(Builds.indexes(dba)).containsExactly("later");
  }

  @Test
  void holdsOffWhileTheDiskIsShort() {
    String run = Builds.runOf(dba, "ON orders (shop_id)");
    dba.error("CALL amaze_apply(" + run + ", '{\"min_free\": \"900PB\", \"patience\": \"1ms\"}')");
    assertThat(dba.value("SELECT detail FROM amaze.journal WHERE action = 'put off'"))
        .startsWith("the disk has");
    assertThat(Builds.steps(dba)).isZero();
  }

  @Test
  void holdsOffWhileAReplicaLags() throws InterruptedException {
    try (Cluster cluster = new Cluster();
        Client own = new Client(cluster, "postgres", "postgres")) {
      own.run("CREATE EXTENSION amaze CASCADE", Client.ORDERS);
      String run = Builds.runOf(own, "ON orders (shop_id)");
      String standby = "\"$PGDATA/../standby\"";
      cluster.shell(
          "pg_basebackup -R --no-sync -c fast -D %1$s; pg_ctl -D %1$s -l %1$s/log -o '-p 5439' start"
              .formatted(standby));
      try {
        cluster.shell("psql -X -p 5439 -c 'SELECT pg_wal_replay_pause()'");
        Await.until(
            30,
            () -> {
              own.run("UPDATE orders SET note = '' WHERE id = 1");
              return own.column("SELECT replay_lag > '200ms' FROM pg_stat_replication")
                  .contains("t");
            });
        String apply =
            "CALL amaze_apply(" + run + ", '{\"max_lag\": \"100ms\", \"patience\": \"%s\"}')";
        own.error(apply.formatted("1ms"));
        assertThat(own.value("SELECT detail FROM amaze.journal WHERE action = 'put off'"))
            .contains("lags by");
        cluster.shell("psql -X -p 5439 -c 'SELECT pg_wal_replay_resume()'");
        own.run(apply.formatted("30s"));
        assertThat(Builds.indexes(own)).hasSize(1);
      } finally {
        cluster.shell("pg_ctl -D " + standby + " -m immediate stop");
      }
    }
  }
}
