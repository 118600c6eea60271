package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.sql.Quoting;
import amaze.text.Json;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/databases.md with two alike databases, and one in which nothing is installed. */
class AllDatabasesIT {
  private static final List<String> PAGE = DocPage.commands("databases.md");

  /** Its name could be read as a connection string, and could end a line of a script. */
  private static final String ODD = "x host=y \"\"q\" 'z\\\n`a`";

  /** Holds one index. */
  private static final String SMALL = "700kB";

  @TempDir Path folder;

  @AutoClose
  private final Cluster cluster =
      new Cluster(Repeatable.FLUSH_COUNTERS, "autovacuum=off", "max_parallel_workers_per_gather=0");

  @AutoClose private final Client admin = new Client(cluster, "postgres", "postgres");
  @AutoClose private final Client shop = database("shop", "CREATE EXTENSION amaze CASCADE");
  @AutoClose private final Client odd = database(ODD, "CREATE EXTENSION amaze CASCADE");
  @AutoClose private final Client legacy = database("legacy");

  @Test
  void adviceGoesWhereItSavesMostAndAFailureStopsNoOther() {
    day(shop, 3);
    day(odd, 100);

    Outcome table = follow(PAGE.get(0).replace("1GB", SMALL));
    assertThat(table.exitCode()).isEqualTo(1);
    assertThat(table.err())
        .contains("WARNING:  database \"legacy\": ", "has failed in 1 database: legacy")
        .doesNotContain("\"postgres\"");
    assertThat(table.out())
        .startsWith("database")
        .containsOnlyOnce("CREATE INDEX")
        .contains("x host=y");

    shop.run("CREATE TABLE only_here ()");
    String some =
        " --options '{\"skip_databases\": [\"legacy\"], \"skip_tables\": [\"only_here\"]}'";
    Outcome json = follow(PAGE.get(0) + " --max-indexes 1 --format json" + some);
    assertThat(Json.parse(json.text()).findValuesAsText("database")).containsExactly(ODD);

    follow(PAGE.get(1)).text();
    assertThat(List.of(indexes(shop), indexes(odd), indexes(legacy))).containsExactly(1, 1, 0);

    Outcome unplanned = follow(PAGE.get(0) + " --plan-on \"host=$1\"" + some);
    assertThat(unplanned.err()).contains("database \"shop\": amaze does not plan on");

    Outcome misspelt = follow(PAGE.get(0) + some.replace("only_here", "nowhere"));
    assertThat(misspelt.exitCode()).isEqualTo(2);
    assertThat(misspelt.err()).contains("skip_tables: no database has \"nowhere\"");
  }

  @Test
  void nightsMoveTheBudgetWithTheTrafficAndKeepThePartOfADatabaseThatIsDown() {
    String night = PAGE.get(3).replace("1GB", SMALL);
    day(shop, 40);
    day(odd, 3);
    assertThat(follow(PAGE.get(2).replace("1GB", SMALL)).exitCode()).isEqualTo(1);
    assertThat(List.of(indexes(shop), indexes(odd))).containsExactly(1, 0);

    day(shop, 5);
    day(odd, 500);
    admin.run("ALTER DATABASE shop ALLOW_CONNECTIONS false");
    follow(night).text();
    assertThat(List.of(indexes(shop), indexes(odd))).containsExactly(1, 0);

    admin.run("ALTER DATABASE shop ALLOW_CONNECTIONS true");
    Outcome moved = follow(night + " --format json");
    assertThat(
            Json.parse(moved.text())
                .valueStream()
                .map(row -> row.path("database").asText() + " " + row.path("action").asText()))
        .as(moved.err())
        .contains("shop evicted", ODD + " built");
    assertThat(List.of(indexes(shop), indexes(odd))).containsExactly(0, 1);
    assertThat(moved.err())
        .containsPattern("(?s): built .*: evicted .*in all, within the budget of 700 kB");
  }

  private Client database(String name, String... setup) {
    admin.run("CREATE DATABASE " + Quoting.name(name));
    Client client =
        new Client(cluster, URLEncoder.encode(name, StandardCharsets.UTF_8), "postgres");
    client.run(setup);
    client.run(
        "CREATE TABLE sales AS SELECT g AS buyer, md5(g::text) AS note FROM generate_series(1, 20000) g; ANALYZE sales");
    return client;
  }

  private Outcome follow(String commands) {
    String start = "cd \"$1\"; amaze() { \"$0/scripts/amaze\" \"$@\"; }\n";
    return cluster.onThisMachine(
        "postgres", "sh", "-c", start + commands, Cluster.ROOT.toString(), folder.toString());
  }

  private static void day(Client application, int calls) {
    application.repeat(calls, "SELECT * FROM sales WHERE buyer = %d");
    application.flushCounters();
  }

  private static int indexes(Client client) {
    return client.rows("SELECT FROM pg_indexes WHERE tablename = 'sales'").size();
  }
}
