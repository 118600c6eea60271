package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A coordinator and two workers on loopback. Each test has a database of its own on all three. */
class CitusIT {
  private static final String ORDERS =
      """
      SET citus.shard_count = 8;
      CREATE TABLE orders (tenant int, id bigserial, customer int, shop int, note text, PRIMARY KEY (tenant, id));
      SELECT create_distributed_table('orders', 'tenant');
      INSERT INTO orders (tenant, customer, shop, note)
      SELECT g % 100, g % 4999, g % 2111, repeat('n', 60) FROM generate_series(1, 100000) g;
      ANALYZE orders
      """;
  private static final String BY_CUSTOMER = "SELECT * FROM orders WHERE customer = %d";
  private static final List<Cluster> NODES = new ArrayList<>();

  private final List<Client> clients = new ArrayList<>();
  private Client dba;

  @BeforeAll
  static void start() throws IOException {
    Cluster.assumeExtension("citus");
    for (int i = 0; i < 3; i++) {
      Cluster node =
          new Cluster(
              "shared_preload_libraries=citus,pg_stat_statements,amaze",
              "listen_addresses=127.0.0.1",
              "port=" + Cluster.freePort(),
              "citus.local_hostname=127.0.0.1",
              "citus.enable_statistics_collection=off",
              "max_worker_processes=40",
              "pg_stat_statements.track=" + (i == 0 ? "top" : "all"),
              "autovacuum=off",
              "max_parallel_workers_per_gather=0");
      NODES.add(node);
      node.allow("host all all 127.0.0.1/32 trust");
    }
  }

  @AfterAll
  static void stop() {
    NODES.forEach(Cluster::close);
  }

  @AfterEach
  void disconnect() {
    clients.forEach(Client::close);
  }

  @Test
  void thePageLeadsToAnIndexOnEveryShardThatHelps() {
    create(2, ORDERS);
    List<String> page = DocPage.statements("citus.md");
    dba.run(page.get(0));
    dba.repeat(10, BY_CUSTOMER);
    long before = blocksOnWorkers(BY_CUSTOMER);

    List<Map<String, String>> advice = dba.rows(page.get(1));
    assertThat(advice).hasSize(1);
    assertThat(advice.get(0).get("ddl"))
        .matches(".* CONCURRENTLY .* public.orders \\(customer\\);");
    assertThat(dba.value("SELECT reason FROM amaze_recommend('2GB')")).contains("sampled calls");
    assertThat(worker().rows("SELECT FROM pg_stat_statements WHERE query ~* '^DO.*amaze_worker'"))
        .isEmpty();
    dba.run(page.get(2));

    assertThat(onShards()).isEqualTo(8);
    long size =
        sumOnWorkers(
            "SELECT sum(pg_relation_size(oid)) FROM pg_class WHERE relname ~ '^amaze_orders_customer_'");
    assertThat(Long.parseLong(advice.get(0).get("size_bytes")))
        .isCloseTo(size, withinPercentage(15));
    assertThat(dba.value("SELECT owned_bytes FROM amaze.status")).isEqualTo("" + size);
    long after = blocksOnWorkers(BY_CUSTOMER);
    System.err.println("Blocks on the workers: " + before + " before, " + after + " after.");
    assertThat(after).isLessThan(before / 10);

    dba.run("CALL amaze_revert(1)");
    assertThat(onShards()).isZero();
  }

  @Test
  void eachKindOfTableAndStatementGetsAdviceOrAReason() {
    create(
        2,
        ORDERS,
        """
        CREATE EXTENSION amaze CASCADE;
        CREATE TABLE "Odd ""%s'" (id int PRIMARY KEY, "a\\b" int);
        CREATE TABLE events (tenant int, day int, kind int) PARTITION BY RANGE (day);
        CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (5);
        CREATE TABLE late PARTITION OF events FOR VALUES FROM (5) TO (10);
        CREATE TABLE visits (tenant int, page int);
        CREATE TABLE plain AS SELECT g AS k FROM generate_series(1, 50000) g;
        CREATE VIEW recent AS SELECT * FROM events WHERE day > 1;
        SELECT create_reference_table('"Odd ""%s''"'), create_distributed_table('events', 'tenant'),
               create_distributed_table('visits', 'tenant');
        INSERT INTO "Odd ""%s'" SELECT g, g FROM generate_series(1, 50000) g;
        INSERT INTO events SELECT g % 100, g % 10, g % 4999 FROM generate_series(1, 100000) g;
        INSERT INTO visits SELECT 7, g FROM generate_series(1, 100000) g;
        ANALYZE;
        ALTER DATABASE :db SET citus.enable_repartition_joins = on
        """);
    String sequence = dba.value("SELECT last_value FROM orders_id_seq");

    List<String> advice =
        dba.advice(
            """
            '1GB', ARRAY[$$SELECT * FROM "Odd ""%s'" WHERE "a\\b" = $1$$, 'SELECT * FROM recent WHERE kind = $1',
                         'SELECT * FROM visits WHERE page = $1', 'SELECT * FROM plain WHERE k = $1',
                         'UPDATE orders SET note = $2 WHERE shop = $1', 'INSERT INTO orders (tenant) VALUES ($1)',
                         'SELECT count(*) FROM orders a JOIN orders b ON a.shop = b.customer']
            """);

    assertThat(advice)
        .hasSize(5)
        .contains(
            "public.events (kind)",
            "public.visits (page)",
            "public.plain (k)",
            "public.orders (shop)");
    assertThat(
            dba.column("SELECT skipped_because FROM amaze_explain() WHERE skipped_because <> ''"))
        .singleElement()
        .asString()
        .contains("repartition");
    assertThat(dba.value("SELECT last_value FROM orders_id_seq")).isEqualTo(sequence);
    dba.run("CALL amaze_apply(1, '{\"prove\": false}')");
    assertThat(onShards()).isEqualTo(2 + 16 + 8 + 8);
    dba.run("CALL amaze_revert(1)");
    assertThat(onShards()).isZero();
  }

  @Test
  void nightsVerifyAndKeepAnIndexThatOnlyTheWorkersScan() throws InterruptedException {
    create(
        2,
        ORDERS,
        "CREATE EXTENSION amaze CASCADE",
        "CREATE INDEX idle ON orders (note)",
        "CREATE INDEX busy ON orders (shop)");
    for (int night = 0; night < 3; night++) {
      traffic(BY_CUSTOMER, "SELECT * FROM orders WHERE shop = %d");
      dba.run("CALL amaze_tune('1GB', '{\"retire_after\": \"2 days\"}')");
      Days.pass(dba, 3);
    }
    // Which of the two depends on the machine's load.
    assertThat(dba.column("SELECT verdict FROM amaze.builds"))
        .singleElement()
        .isIn("helped", "no effect");
    assertThat(dba.column("SELECT index_name FROM amaze_unused('{\"min_age\": \"1 s\"}')"))
        .containsExactly("idle");
    assertThat(dba.column("SELECT ddl FROM amaze_redesign() WHERE action = 'drop'")).isEmpty();
    assertThat(dba.messages()).anyMatch(message -> message.contains("its table is distributed"));

    // A reset on one worker may have lost scans.
    worker().run("SELECT pg_stat_reset()");
    dba.run("CALL amaze_tune('1GB', '{\"retire_after\": \"2 days\"}')");
    assertThat(onShards()).isEqualTo(8);
  }

  @Test
  void aBuildGivesWayToATransactionOnAWorker() throws InterruptedException {
    create(2, ORDERS, "CREATE EXTENSION amaze CASCADE");
    String run = Builds.runOf(dba, "ON orders (customer)");
    Client old = worker();
    old.run("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    Client observer = opened(dba.as("postgres"));

    CompletableFuture<String> apply =
        Builds.inBackground(dba, "CALL amaze_apply(" + run + ", '{\"patience\": \"1 s\"}')");
    Await.until(
        60, () -> !observer.rows("SELECT FROM amaze.journal WHERE action = 'drop'").isEmpty());
    old.run("COMMIT");

    apply.join();
    dba.run("CALL amaze_apply(" + run + ")");
    assertThat(Builds.indexes(dba)).containsExactly("amaze_orders_customer");
    assertThat(onShards()).isEqualTo(8);
  }

  @Test
  void tenantsInDistributedSchemasAreNotTakenForEmpty() {
    create(2, "CREATE EXTENSION amaze CASCADE", "SET citus.enable_schema_based_sharding = on");
    for (int tenant = 0; tenant < 9; tenant++) {
      dba.run(
          "CREATE SCHEMA t" + tenant,
          "SET search_path = t" + tenant + ", public",
          "CREATE TABLE orders (customer int)",
          "INSERT INTO orders SELECT generate_series(1, 30000)",
          "ANALYZE orders");
      dba.repeat(20, BY_CUSTOMER);
    }

    assertThat(dba.advice("'1GB'")).hasSize(9).allMatch(index -> index.endsWith("(customer)"));
  }

  @Test
  void aMigrationRemovesAnIndexInItsWayFromAllShards() {
    String function =
        "CREATE OR REPLACE FUNCTION f(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN %s; END'";
    create(2, ORDERS, "CREATE EXTENSION amaze CASCADE", function.formatted("$1"));
    Builds.apply(dba, "ON orders (f(shop))", "ON orders (abs(customer))");
    assertThat(onShards()).isEqualTo(16);

    dba.run("ALTER TABLE orders ALTER customer TYPE text");
    assertThat(onShards()).isEqualTo(8);
    dba.run(function.formatted("1 / $1"));
    assertThat(onShards()).isZero();
  }

  @Test
  void aSingleNodeGetsNoAdviceForItsShards() {
    create(0, ORDERS, "CREATE EXTENSION amaze CASCADE");
    dba.repeat(10, BY_CUSTOMER);

    assertThat(dba.advice("'1GB'")).containsExactly("public.orders (customer)");
    assertThat(Double.parseDouble(dba.value("SELECT saving_pct FROM amaze_recommend('1GB')")))
        .isGreaterThan(50);
  }

  @Test
  void theCommandAdvisesWithAPlainRolesRightsAndAWorkerThatIsDownIsNamed() {
    create(
        2,
        ORDERS,
        "CREATE EXTENSION hypopg",
        "CREATE EXTENSION pg_stat_statements",
        "CREATE ROLE reader LOGIN",
        "GRANT SELECT ON orders TO reader");
    opened(dba.as("reader")).repeat(10, BY_CUSTOMER);
    String[] command = {"recommend", "--budget", "1GB", "--format", "sql", "user=reader"};
    assertThat(NODES.get(0).amaze(dba.database(), command).text())
        .contains("public.orders (customer)");

    NODES.get(2).shell("pg_ctl -m fast stop");
    try {
      Outcome refused = NODES.get(0).amaze(dba.database(), command);
      assertThat(refused.text()).doesNotContain("CREATE INDEX");
      assertThat(refused.err()).contains("127.0.0.1:" + port(2));
    } finally {
      NODES.get(2).restart();
    }
  }

  private void create(int workers, String... setup) {
    dba = opened(Client.ofEmptyDatabase(NODES.get(0)));
    dba.run(
        "CREATE EXTENSION citus",
        "SELECT citus_set_coordinator_host('127.0.0.1', " + port(0) + ")");
    for (int i = 1; i <= workers; i++) {
      opened(new Client(NODES.get(i), "postgres", "postgres"))
          .run("CREATE DATABASE " + dba.database());
      opened(new Client(NODES.get(i), dba.database(), "postgres")).run("CREATE EXTENSION citus");
      dba.run("SELECT citus_add_node('127.0.0.1', " + port(i) + ")");
    }
    dba.run(
        "SELECT citus_set_node_property('127.0.0.1', "
            + port(0)
            + ", 'shouldhaveshards', "
            + (workers == 0)
            + ")");
    for (String script : setup) {
      dba.run(script.replace(":db", dba.database()).split(";\n"));
    }
    dba.run(
        "DO 'BEGIN PERFORM pg_stat_statements_reset(); EXCEPTION WHEN undefined_function THEN END'");
  }

  /** The workers' sessions end with the application's, and report their scans then. */
  private void traffic(String... templates) throws InterruptedException {
    for (String template : templates) {
      Days.traffic(dba, 30, template);
    }
    String application =
        "SELECT count(*) FROM pg_stat_activity WHERE query ~ 'FROM public.orders_\\d+ orders WHERE' AND pid <> pg_backend_pid()";
    Await.until(10, () -> sumOnWorkers(application) == 0);
  }

  private long blocksOnWorkers(String template) {
    String blocks =
        "SELECT sum(shared_blks_hit + shared_blks_read) FROM pg_stat_statements WHERE query ~ '^SELECT .* FROM public.orders_'";
    long before = sumOnWorkers(blocks);
    dba.repeat(10, template);
    return sumOnWorkers(blocks) - before;
  }

  /** The indexes of amaze's that the workers' shards have, finished or not. */
  private long onShards() {
    return sumOnWorkers(
        "SELECT count(*) FROM pg_class WHERE relkind = 'i' AND relname ~ '^amaze_.*_\\d{6}$'");
  }

  private long sumOnWorkers(String query) {
    long sum = 0;
    for (Cluster node : NODES.subList(1, 3)) {
      try (Client client = new Client(node, dba.database(), "postgres")) {
        client.run("SET citus.show_shards_for_app_name_prefixes = '*'");
        sum += Long.parseLong(client.value("SELECT coalesce((" + query + "), 0)"));
      }
    }
    return sum;
  }

  private Client worker() {
    return opened(new Client(NODES.get(1), dba.database(), "postgres"));
  }

  private Client opened(Client client) {
    clients.add(client);
    return client;
  }

  private static String port(int node) {
    return NODES.get(node).environment().get("PGPORT");
  }
}
