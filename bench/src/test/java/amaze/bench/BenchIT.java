package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, from an empty work folder to the report. */
class BenchIT {
  private static final Path ROOT = Path.of(System.getProperty("amaze.root"));

  @TempDir Path folder;

  private String benchmark = "tpch";

  @AfterEach
  void deleteCluster() throws Exception {
    bench("--delete-cluster");
  }

  @Test
  void advisesTimesAndReportsInStages() throws Exception {
    Path queries = Files.createDirectory(folder.resolve("queries"));
    Files.writeString(queries.resolve("part.sql"), "SELECT * FROM lineitem WHERE l_partkey = 7");
    Files.writeString(queries.resolve("slow.sql"), "SELECT pg_sleep(60)");
    Files.writeString(
        queries.resolve("busy.sql"),
        "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r");
    Files.writeString(queries.resolve("writes.sql"), "DELETE FROM nation; COMMIT");
    Path set =
        Files.writeString(folder.resolve("set.sql"), "CREATE INDEX ON lineitem ((l_partkey + 1))");
    String flags =
        "--queries "
            + queries
            + " --cap 200ms --runs 1 --budgets 20 --advisors amaze,amaze+recorded --setting shared_buffers=64MB --set 20%="
            + set;

    assertThat(bench(flags + " --stages advise"))
        .contains("amaze at 20%: 1 index")
        .doesNotContain("Timing");
    assertThat(bench(flags))
        .contains(
            "CPU time", "with busy, slow at the cap", "Skipped writes#2", "slow ran past the cap")
        .doesNotContain("Loading", "1 index in");
    // The builds and the ANALYZE have left nothing behind that would make this another database.
    assertThat(bench(flags)).doesNotContain("differ from", "Timing", "1 index in");

    JsonNode report = report("tpch");
    JsonNode rows = report.path("rows");
    assertThat(rows.findValuesAsText("advisor"))
        .containsExactly("amaze", "amaze+recorded", "set (file)");
    assertThat(rows.at("/0/advice/effort/planner_calls").asInt()).isPositive();
    assertThat(rows.at("/0/worst_size_error_pct").asDouble(100)).isBetween(-15.0, 15.0);
    assertThat(rows.at("/1/score/planner_saving_pct").asDouble()).isGreaterThan(50);
    assertThat(rows.at("/2/score/planner_saving_pct").asDouble(100)).isZero();
    // An unchanged plan has the same time under every set.
    assertThat(rows.at("/2/score/query_seconds/part"))
        .isEqualTo(report.at("/score/query_seconds/part"));
    Path cluster = Path.of(Files.readString(folder.resolve("tpch-0.01/cluster")).strip());
    assertThat(cluster.resolve("data/postmaster.pid")).doesNotExist();

    // A user's database is only read, and its indexes are rolled back.
    run(List.of(ROOT + "/scripts/cluster", "resume", cluster.toString(), "autovacuum=off"));
    Files.delete(queries.resolve("slow.sql"));
    Files.writeString(
        set, "CREATE INDEX ON lineitem (l_partkey); CREATE INDEX ON part ((p_size + 1))");
    String own =
        "--database postgresql:///tpch?user=postgres&host=%s --queries %s --cap 200ms --advisors none --set 20=%s"
            .formatted(cluster, queries, set);
    assertThat(command(own)).contains("BLOCKS WRITES", "wall time", "Skipped writes#1");
    assertThat(command(own)).doesNotContain("differ from", "Timing");
    assertThat(
            Json.parse(Files.readString(folder.resolve("database/report.json")))
                .at("/rows/0/score/planner_saving_pct")
                .asDouble())
        .isGreaterThan(50);
  }

  @Test
  void weighsCallsTimesWritesAndLeavesTheDatabaseAsItWas() throws Exception {
    benchmark = shop().toString();
    String flags =
        "--budgets 3MB --only-unseen --analyzes 2 --advisors amaze,amaze+sampled,amaze+trials --setting shared_buffers=64MB --set 3MB="
            + Files.writeString(
                folder.resolve("wide.sql"),
                "CREATE INDEX ON orders USING gin (tags) WITH (fastupdate = off); CREATE INDEX ON orders (total) WITH (fillfactor = 100)");

    assertThat(bench(flags)).contains("(never tuned on)", "by ANALYZE").doesNotContain("Skipped");
    assertThat(bench(flags)).doesNotContain("differ from", "Timing", "Running", "Loading");

    JsonNode report = report("held-out");
    JsonNode rows = report.path("rows");
    assertThat(rows.findValuesAsText("advisor"))
        .containsExactly("amaze", "amaze+sampled", "amaze+trials", "amaze+analyze2", "wide (file)");
    for (int i = 0; i < 4; i++) {
      // Only one of the two indexes fits, and the calls decide which.
      assertThat(rows.path(i).findValuesAsText("ddl"))
          .singleElement()
          .asString()
          .contains("(customer)");
      assertThat(rows.path(i).at("/score/query_seconds/often").asDouble(1))
          .isLessThan(report.at("/score/query_seconds/often").asDouble() / 2);
    }
    assertThat(rows.at("/2/predicted_saving_pct").asDouble()).isPositive();
    // The INSERT has the same plan, and many more index entries to write.
    assertThat(rows.at("/4/score/query_seconds/add").asDouble())
        .isGreaterThan(2 * report.at("/score/query_seconds/add").asDouble(1));
  }

  private Path shop() throws IOException {
    Path shop = Files.createDirectory(folder.resolve("held-out"));
    Files.writeString(
        shop.resolve("load.sql"),
        """
        CREATE TABLE orders (id integer PRIMARY KEY, customer integer, total integer, tags integer[]);
        INSERT INTO orders SELECT n, n * 7 % 100003, n * 11 % 100003
        FROM generate_series(1, (10000000 * current_setting('bench.scale')::numeric)::integer) AS n;
        """);
    String queries =
        """
        -- name: rare
        SELECT * FROM orders WHERE total = %1$d;
        -- name: often, calls: 1000
        SELECT * FROM orders WHERE customer = %1$d;
        -- name: add
        INSERT INTO orders VALUES (-%1$d, 1, 1, ARRAY(SELECT generate_series(1, 20000)));
        """;
    Files.writeString(shop.resolve("queries.sql"), queries.formatted(700));
    Files.writeString(shop.resolve("other-values.sql"), queries.formatted(1400));
    return shop;
  }

  private JsonNode report(String name) throws IOException {
    return Json.parse(Files.readString(folder.resolve(name + "-0.01/report.json")));
  }

  private String bench(String flags) throws Exception {
    return command("--benchmark " + benchmark + " --scale 0.01 --cluster-in /tmp " + flags);
  }

  private String command(String flags) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar"));
    command.addAll(List.of(ROOT + "/build/amaze-bench.jar", "run", "--work", folder.toString()));
    command.addAll(List.of(flags.split(" ")));
    return run(command);
  }

  private static String run(List<String> command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
