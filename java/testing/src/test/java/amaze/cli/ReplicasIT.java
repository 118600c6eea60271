package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Script;
import amaze.text.Json;
import amaze.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** A primary and two standbys that it cannot tell apart by name. */
@DisabledIfSystemProperty(
    named = "amaze.image",
    matches = ".+",
    disabledReason = "only the container's user could reach the standby's socket")
class ReplicasIT {
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer_id = %d";
  private static final String BY_DAY = "SELECT * FROM orders WHERE placed = date '2020-01-01' + %d";
  private static final String UNUSED =
      "SELECT index_name FROM amaze_unused('{\"min_age\": \"1ms\"}')";
  private static final String STANDBYS =
      "SELECT detail FROM amaze_check() WHERE prerequisite = 'standbys'";

  private static Cluster cluster;
  private static Standby east;
  private static Standby west;
  @AutoClose private Client dba;

  @BeforeAll
  static void startServers() {
    cluster =
        new Cluster(
            Hidings.PRELOAD,
            Repeatable.FLUSH_COUNTERS,
            "autovacuum=off",
            "max_parallel_workers_per_gather=0",
            "wal_keep_size=1GB");
    cluster.shell(
        "psql -c 'CREATE ROLE tenant LOGIN' -c 'CREATE ROLE reader LOGIN IN ROLE pg_monitor, pg_read_all_data'");
    east = new Standby(cluster, 5433, "");
    west = new Standby(cluster, 5434, "");
  }

  @AfterAll
  static void stopServers() {
    east.close();
    west.close();
    cluster.close();
  }

  @BeforeEach
  void createDatabase() throws InterruptedException {
    dba = Client.ofEmptyDatabase(cluster);
    dba.run("CREATE EXTENSION amaze CASCADE", Client.ORDERS);
    dba.resetStatistics();
    east.follow(dba, "postgres").close();
    west.follow(dba, "postgres").close();
  }

  @Test
  void theManualWorksAsWritten() throws IOException, InterruptedException {
    east.traffic(dba, 30, BY_CUSTOMER);
    west.traffic(dba, 30, BY_DAY);
    String page =
        Files.readString(Cluster.ROOT.resolve("docs/replicas.md"))
            .replace("host=db-east", east.conninfo())
            .replace("host=db-west", west.conninfo())
            .replace("shop", dba.database());
    int logged = cluster.log().length();
    dba.run("ALTER DATABASE " + dba.database() + " SET log_statement = 'all'");
    StringBuilder printed = new StringBuilder();
    for (MatchResult block :
        Pattern.compile("(?s)```(sql|sh)\n(.*?)```").matcher(page).results().toList()) {
      if (block.group(1).equals("sh")) {
        String script =
            "amaze() { '" + Cluster.ROOT + "/scripts/amaze' \"$@\"; }\n" + block.group(2);
        printed.append(cluster.onThisMachine(dba.database(), "sh", "-ec", script).text());
      } else {
        logged = cluster.log().length();
        Script.statements(block.group(2)).forEach(dba::run);
        assertThat(dba.messages()).noneMatch(message -> message.startsWith("WARNING"));
      }
    }

    assertThat(printed.toString()).contains("east", "west", " ok ");
    // The trial has had the replicas' own calls, and has not run them on the primary.
    assertThat(Builds.keys(dba)).containsExactly("customer_id", "placed");
    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsOnly("proved");
    assertThat(cluster.log().substring(logged))
        .contains("CREATE /* amaze */ INDEX")
        .doesNotContain("amaze_contain");
  }

  @Test
  void planningOnAReplicaGivesTheSameAdviceAndSparesThePrimary() throws Exception {
    cluster.shell("pgbench -i -q -I dtgp " + dba.database() + " 2>&1");
    dba.run("ANALYZE");
    register("east", east);
    try (Client other = east.follow(dba, "postgres");
        Pgbench load = new Pgbench(cluster, dba.database(), BY_CUSTOMER.replace("%d", "7"))) {
      other.run(
          "ALTER SYSTEM SET enable_indexscan = off",
          "ALTER SYSTEM SET enable_bitmapscan = off",
          "SELECT pg_reload_conf()");
      dba.repeat(20, BY_CUSTOMER);
      dba.repeat(20, "SELECT * FROM orders WHERE lower(status) = 'held' AND id <> %d");
      Await.until(20, () -> !dba.rows("SELECT FROM pgbench_history").isEmpty());
      dba.run(
          "SELECT amaze_workload_save('day')",
          "ALTER DATABASE " + dba.database() + " SET log_statement = 'all'");
      String advice =
          "SELECT ddl || size_bytes FROM amaze_recommend('1GB', workload => 'day', options => '%s')";

      int logged = cluster.log().length();
      List<String> elsewhere = dba.column(advice.formatted("{\"plan_on\": \"east\"}"));
      for (String call :
          List.of(
              "amaze_diagnose(",
              "amaze_redesign('1GB', ",
              "amaze_candidates(",
              "amaze_evaluate(ARRAY['CREATE INDEX ON orders (customer_id)'], ")) {
        assertThat(dba.rows("SELECT FROM " + call + "options => '{\"plan_on\": \"east\"}')"))
            .as("%s %s", call, dba.messages())
            .isNotEmpty();
      }
      String spared = cluster.log().substring(logged);
      List<String> here = dba.column(advice.formatted("{}"));

      assertThat(elsewhere)
          .isEqualTo(here)
          .anyMatch(ddl -> ddl.contains("lower(status)"))
          .anyMatch(ddl -> ddl.contains("customer_id"));
      assertThat(spared)
          .contains("/* amaze */")
          .doesNotContain("amaze_contain", "EXPLAIN", "TABLESAMPLE", "hypopg_create_index");
      assertThat(cluster.log().substring(logged)).contains("amaze_contain");
      assertThat(load.complaints()).isEmpty();
    } finally {
      east.traffic(
          dba,
          1,
          "ALTER SYSTEM RESET enable_indexscan",
          "ALTER SYSTEM RESET enable_bitmapscan",
          "SELECT pg_reload_conf()");
    }
  }

  @Test
  void anIndexThatIsHiddenIsHiddenFromTheReplicaThatPlans() throws InterruptedException {
    register("east", east);
    east.traffic(dba, 20, BY_CUSTOMER);
    assertThat(dba.column("SELECT query FROM amaze_samples()"))
        .contains(BY_CUSTOMER.replace("%d", "$1"));
    Hidings hidings = new Hidings(cluster, dba);
    hidings.build();
    String onEast = "'1GB', options => '{\"plan_on\": \"east\"}'";
    assertThat(dba.advice(onEast)).isEmpty();
    String cost = "SELECT cost_before FROM amaze_explain() WHERE query LIKE '%customer_id%'";
    double shown = Double.parseDouble(dba.value(cost));

    hidings.hide();
    dba.advice(onEast);

    assertThat(Double.parseDouble(dba.value(cost))).isGreaterThan(10 * shown);
  }

  @Test
  void aNightThatLosesTheReplicaThatPlansSaysSoAndTheNextFinishesIt() throws Exception {
    register("east", east);
    east.traffic(dba, 20, BY_CUSTOMER);
    String tune = "CALL amaze_tune('1GB', '{\"plan_on\": \"east\"}')";
    try (Client there = east.follow(dba, "postgres");
        Client writer = dba.as("postgres");
        Client watcher = dba.as("postgres")) {
      // The build is recorded, and then waits for this snapshot.
      writer.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
      CompletableFuture<String> error =
          CompletableFuture.supplyAsync(
              () -> dba.error(tune).getMessage(), task -> new Thread(task).start());
      Await.until(60, () -> !watcher.rows("SELECT FROM amaze.builds").isEmpty());
      there.run(
          "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
      writer.run("COMMIT");

      assertThat(error.get()).contains("amaze has lost the replica \"east\"");
    }
    dba.run(tune);

    assertThat(dba.column("SELECT outcome FROM amaze.nights ORDER BY night_id"))
        .containsExactly("failed", "done");
    assertThat(dba.column("SELECT trial FROM amaze.indexes")).containsExactly("proved");
  }

  @Test
  void aPartitionIsHotByTheScansOfAReplica() throws InterruptedException {
    dba.run("CREATE TABLE events (month int, account int, note text) PARTITION BY LIST (month)");
    for (int month = 1; month <= 6; month++) {
      dba.run("CREATE TABLE events_%d PARTITION OF events FOR VALUES IN (%1$d)".formatted(month));
    }
    dba.run(
        "INSERT INTO events SELECT m, g, md5(g::text) FROM generate_series(1, 6) m, generate_series(1, 8000) g",
        "ANALYZE events");
    register("east", east);
    try (Client application = east.follow(dba, "postgres")) {
      // A generic plan does not show which partition it reads.
      application.run(
          "SET plan_cache_mode = force_generic_plan",
          "PREPARE p (int, int) AS SELECT * FROM events WHERE month = $1 AND account = $2");
      application.repeat(50, "EXECUTE p (3, %d)");
      application.flushCounters();
    }

    assertThat(dba.advice("'1GB'")).containsExactly("public.events_3 (account)");
  }

  @Test
  void unusedAndRedesignAreSureOnlyWithEveryReplica() throws InterruptedException {
    dba.run(
        "CREATE INDEX idle ON orders (note, id)", "CREATE INDEX eastern ON orders (customer_id)");
    east.traffic(dba, 5, BY_CUSTOMER);
    String drops =
        "SELECT index_name FROM amaze_redesign(options => '{\"min_age\": \"1ms\"}') WHERE action = 'drop'";

    register("east", east);
    assertThat(dba.value(STANDBYS)).startsWith("not registered: standby walreceiver.");
    assertThat(dba.column(drops)).isEmpty();
    register("west", west);
    assertThat(dba.column(STANDBYS)).isEmpty();
    assertThat(dba.column(drops)).containsExactly("idle");
    assertThat(dba.column(UNUSED)).containsExactly("idle");

    try (Client paused = west.follow(dba, "postgres")) {
      paused.run("SELECT pg_wal_replay_pause()");
      try {
        dba.run("CREATE TABLE later ()");
        assertThat(dba.column(UNUSED)).isEmpty();
        assertThat(dba.messages().get(0))
            .matches("WARNING: the replica \"west\" lags by .*paused.*");
      } finally {
        paused.run("SELECT pg_wal_replay_resume()");
      }
    }
  }

  @Test
  void aReplicaThatCannotCountCostsAWarning() throws InterruptedException {
    dba.repeat(5, BY_CUSTOMER);
    dba.run("CREATE INDEX idle ON orders (note)");
    String home = cluster.environment().get("PGHOST");
    register("east", east);
    Cluster stranger = Cluster.shared();
    try (Standby promoted = new Standby(cluster, 5435, "")) {
      promoted.promote();
      stranger.shell("createdb " + dba.database());
      // It is now a copy of the cluster, with a copy of the list.
      try (Client copy = new Client(promoted.server(), dba.database(), "postgres")) {
        assertThat(copy.column("SELECT state FROM amaze_replica_list()"))
            .containsExactly("foreign");
      }
      register("east again", east);
      register("promoted", promoted);
      dba.run(
          "SELECT amaze_replica_add('down', 'host=" + home + " port=5439')",
          "SELECT amaze_replica_add('foreign', 'host="
              + stranger.environment().get("PGHOST")
              + "')");

      assertThat(dba.column("SELECT state FROM amaze_replica_list()"))
          .containsExactly("down", "ok", "duplicate", "foreign", "promoted");
      assertThat(dba.advice("'1GB'")).containsExactly("public.orders (customer_id)");
      assertThat(dba.messages())
          .filteredOn(each -> each.startsWith("WARNING: the replica"))
          .hasSize(4);
      assertThat(dba.column(UNUSED)).isEmpty();
      assertThat(
              dba.error("CALL amaze_tune('1GB', '{\"plan_on\": [\"promoted\", \"removed\"]}')")
                  .getMessage())
          .contains("none of the replicas");
      assertThat(dba.column("SELECT outcome FROM amaze.nights")).containsExactly("failed");
    }
  }

  @Test
  void onlyASuperuserRegistersAndNoPasswordIsKept() {
    for (String conninfo :
        List.of(
            "host=db password=sesame",
            "postgresql://me:sesame@db",
            "host=db sslpassword=sesame",
            "postgresql://db?password=sesame",
            "sesame")) {
      assertThat(dba.error("SELECT amaze_replica_add('east', '" + conninfo + "')").toString())
          .containsAnyOf("no password", "must name its host")
          .doesNotContain("sesame");
    }
    cluster
        .amaze(
            dba.database(),
            "tune",
            "--budget=1GB",
            "--replica",
            east.conninfo() + " password=sesame")
        .text();
    assertThat(dba.column("SELECT name FROM amaze.replica_readings")).hasSize(1);
    assertThat(cluster.shell("pg_dump -n amaze -e amaze " + dba.database()) + cluster.log())
        .contains("COPY amaze.replica_readings")
        .doesNotContain("sesame");

    dba.run(
        "GRANT EXECUTE ON FUNCTION amaze_replica_add, amaze.run_contained TO tenant",
        "GRANT USAGE ON SCHEMA amaze TO tenant");
    try (Client tenant = dba.as("tenant")) {
      assertThat(
              tenant
                  .error("SELECT amaze_replica_add('east', '" + east.conninfo() + "')")
                  .getMessage())
          .contains("only a superuser");
      assertThat(tenant.error("SELECT amaze.run_contained('{}')").getMessage())
          .contains("only a superuser");
    }
  }

  @Test
  void logsInWithAPassfileAndAsARoleThatCanOnlyWatch() throws InterruptedException {
    dba.run("CREATE ROLE watcher LOGIN PASSWORD 'watchword' IN ROLE pg_monitor");
    String passfile = cluster.environment().get("PGHOST") + "/passfile";
    try (Client there = west.follow(dba, "postgres")) {
      cluster.shell(
          "sed -i '1i local all watcher scram-sha-256' "
              + there.value("SHOW hba_file")
              + " && umask 077 && echo '*:*:*:watcher:watchword' > "
              + passfile);
      there.run("SELECT pg_reload_conf()");
    }
    west.traffic(dba, 20, BY_DAY);
    String login = west.conninfo() + " user=watcher";

    dba.run(
        "SELECT amaze_replica_add('with', '" + login + " passfile=" + passfile + "')",
        "SELECT amaze_replica_add('without', '" + login + "')");

    assertThat(dba.column("SELECT state FROM amaze_replica_list()")).containsExactly("ok", "down");
    assertThat(dba.advice("'1GB'")).containsExactly("public.orders (placed)");
    assertThat(dba.messages() + cluster.shell("pg_dump " + dba.database()) + cluster.log())
        .contains("passfile=")
        .doesNotContain("watchword");
  }

  @Test
  void aStandbyAdvisesWithOtherRolesCodeContained() throws InterruptedException {
    Script.statements(Resources.sql(ReplicasIT.class, "tenant-code.sql")).forEach(dba::run);
    try (Client tenant = east.follow(dba, "tenant");
        Client there = east.follow(dba, "postgres")) {
      tenant.repeat(20, "SELECT * FROM orders WHERE customer_id = wanted()");
      tenant.repeat(20, "SELECT * FROM harmless WHERE shop_id = %d");
      tenant.repeat(20, BY_DAY);
      assertThat(there.error("CALL amaze_tune('1GB')").getHint()).contains("on the primary");

      List<Map<String, String>> rows =
          there.rows("SELECT index_name, run_id FROM amaze_recommend('1GB')");
      assertThat(rows)
          .extracting(row -> row.get("index_name"))
          .contains("amaze_orders_customer_id", "amaze_orders_placed");
      assertThat(rows).extracting(row -> row.get("run_id")).containsOnlyNulls();
      assertThat(there.messages()).noneMatch(message -> message.startsWith("WARNING"));
    }

    dba.run("DROP EXTENSION amaze");
    east.follow(dba, "postgres").close();
    assertThat(east.server().amaze(dba.database(), "recommend", "--budget=1GB").err())
        .contains("only the extension");
    Outcome careful =
        east.server()
            .amaze(dba.database(), "recommend", "--budget=1GB", "--format=json", "user=reader");
    assertThat(Json.parse(careful.text()).findValuesAsText("index_name"))
        .containsExactly("amaze_orders_placed");
    assertThat(careful.err()).contains("another role's code");
  }

  private void register(String name, Standby standby) {
    dba.run("SELECT amaze_replica_add('" + name + "', '" + standby.conninfo() + "')");
  }
}
