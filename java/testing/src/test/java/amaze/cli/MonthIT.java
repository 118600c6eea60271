package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Nights over shifting traffic, beside a pgbench that never stops writing. The property amaze.full
 * makes it 30 nights and 100 comparisons, and "make month" sets it.
 */
class MonthIT {
  private static final boolean FULL = Boolean.getBoolean("amaze.full");
  private static final long BUDGET = 2_000_000;

  private static final String REAL_NOISE = "ALTER DATABASE postgres SET " + Repeatable.ELAPSED_TIME;

  private static final String SHOP =
      """
      CREATE TABLE orders (id bigserial PRIMARY KEY, customer_id int, product_id int, courier_id int, voucher_id int,
                           placed date, status text, note text);
      INSERT INTO orders (customer_id, product_id, courier_id, voucher_id, placed, status, note)
      SELECT g % 4999, g % 4993, g % 4987, g % 4973, date '2020-01-01' + g / 100, 'shipped', repeat('n', 40)
      FROM generate_series(1, 100000) g;
      CREATE TABLE parcels AS
      SELECT g AS id, g / 4 AS sent, CASE WHEN g > 39200 THEN 'late' ELSE 'done' END AS state FROM generate_series(1, 40000) g;
      CREATE INDEX own ON parcels (state);
      ANALYZE
      """;

  /** The planner takes the late parcels to be spread over the days, and they are the newest. */
  private static final String OLDEST_LATE =
      "SELECT * FROM parcels WHERE state = 'late' ORDER BY sent LIMIT 1";

  private static final String WRITES =
      """
      \\set n random(1, 4900)
      INSERT INTO orders (customer_id, product_id, courier_id, voucher_id, placed, status) VALUES (:n, :n, :n, :n, '2023-01-01', 'new');
      UPDATE orders SET status = 'paid' WHERE id = :n * 20;
      INSERT INTO parcels VALUES (:n, 20000, 'done');
      """;

  /**
   * The calls of a day by column, and the columns whose indexes save most. The budget holds two.
   */
  private record Season(int nights, Map<String, Integer> calls, List<String> best) {}

  private static final List<Season> SEASONS =
      List.of(
          new Season(
              FULL ? 8 : 3,
              Map.of("customer_id", 60, "product_id", 40, "courier_id", 8),
              List.of("customer_id", "product_id")),
          new Season(
              FULL ? 11 : 5,
              Map.of("customer_id", 60, "product_id", 5, "courier_id", 120),
              List.of("courier_id", "customer_id")),
          new Season(
              FULL ? 11 : 0,
              Map.of("voucher_id", 150, "courier_id", 120, "product_id", 5),
              List.of("courier_id", "voucher_id")));

  /** Earlier nights still count, so a shift may take this many to be followed. */
  private static final int SETTLING = 2;

  private static final int HARMFUL_NIGHT = FULL ? 15 : 2;

  private Cluster cluster;
  private Client dba;

  @BeforeEach
  void start() {
    cluster = new Cluster("max_parallel_workers_per_gather=0", "autovacuum_naptime=5s");
    dba = new Client(cluster, "postgres", "postgres");
    dba.run("CREATE EXTENSION amaze CASCADE");
  }

  @AfterEach
  void stop() {
    dba.close();
    cluster.close();
  }

  @Test
  void followsTheTrafficWithinTheBudgetAndHoldsNobodyUp() throws IOException {
    if (FULL) {
      dba.useSidecarProcess();
      dba.run(REAL_NOISE);
    }
    cluster.shell("pgbench -i -q");
    dba.run(SHOP);
    dba.resetStatistics();
    // With one client, a wait for a lock can only be a wait for amaze, and it fails the
    // transaction.
    String pgbench =
        "PGOPTIONS='-c lock_timeout=50ms' pgbench -n -T 1 -R 60 -b tpcb-like -f "
            + cluster.write("writes.sql", WRITES);
    CompletableFuture<Outcome> writer =
        CompletableFuture.supplyAsync(
            () -> cluster.shell("until [ -e \"$PGDATA/enough\" ]; do " + pgbench + "; done", ""),
            task -> new Thread(task).start());
    int night = 0;
    for (Season season : SEASONS) {
      for (int age = 0; age < season.nights(); age++) {
        day(season, ++night);
        night(season, night, age >= (night == age + 1 ? 1 : SETTLING));
      }
    }
    cluster.write("enough", "");
    String written = writer.join().text();
    long transactions =
        Pattern.compile("actually processed: (\\d+)")
            .matcher(written)
            .results()
            .mapToLong(found -> Long.parseLong(found.group(1)))
            .sum();
    System.out.println(
        night
            + " nights beside "
            + transactions
            + " transactions, of which none has failed or waited 50 ms for a lock.");
    assertThat(transactions).isGreaterThan((FULL ? 50L : 20L) * night);
    assertThat(written).doesNotContainPattern("failed transactions: [1-9]");
    Files.writeString(
        Cluster.ROOT.resolve("build/month.html"),
        dba.value("SELECT amaze_report(max(run_id)) FROM amaze.builds"));
  }

  /**
   * Each comparison is of a new index that the planner takes in place of an equal one. So the pages
   * that the reads touch do change, the values are skewed, the calls are few or many, and on some
   * days another session keeps the processors busy.
   */
  @Test
  void anUnchangedWorkloadSeldomGetsAVerdictOfHelpOrHarm() {
    List<String> verdicts =
        verdicts(FULL ? 100 : 3, "(page, id)", "USING hash (page)", "an unchanged workload");
    assertThat(verdicts).doesNotContain("waiting");
    assertThat(Collections.frequency(verdicts, "harmed")).isLessThanOrEqualTo(FULL ? 2 : 1);
    assertThat(Collections.frequency(verdicts, "helped")).isLessThanOrEqualTo(FULL ? 2 : 1);
  }

  /** The same calls and load, where the new index replaces a scan of the table. */
  @Test
  @EnabledIfSystemProperty(named = "amaze.full", matches = "true")
  void aRealGainIsNearlyAlwaysFound() {
    List<String> verdicts = verdicts(20, "(seen, id)", "(page)", "a real gain");
    assertThat(Collections.frequency(verdicts, "helped")).isGreaterThanOrEqualTo(18);
  }

  @Test
  @EnabledIfSystemProperty(named = "amaze.full", matches = "true")
  void aRealHarmIsNearlyAlwaysFound() throws InterruptedException {
    dba.run(REAL_NOISE, SHOP);
    int harmed = 0;
    for (int round = 0; round < 12; round++) {
      int calls = List.of(5, 20, 100).get(round % 3);
      dba.run("TRUNCATE amaze.builds, amaze.traffic_periods, amaze.traffic_reading");
      dba.resetStatistics();
      Days.traffic(dba, calls, OLDEST_LATE);
      Builds.apply(dba, "lure ON parcels (sent)");
      Days.traffic(dba, calls, OLDEST_LATE);
      dba.run("CALL amaze_verify()", "DROP INDEX IF EXISTS lure");
      harmed += dba.rows("SELECT FROM amaze.builds WHERE verdict = 'harmed'").size();
    }
    System.out.println("12 comparisons of a real harm: {harmed=" + harmed + "}");
    assertThat(harmed).isGreaterThanOrEqualTo(10);
  }

  private List<String> verdicts(int comparisons, String own, String added, String what) {
    Random random = new Random(6);
    dba.run(
        REAL_NOISE,
        "CREATE TABLE visits AS SELECT g AS id, (2000 * random() ^ 3)::int AS page, 0 AS seen FROM generate_series(1, 30000) g",
        "ALTER TABLE visits ADD PRIMARY KEY (id)",
        "CREATE INDEX own ON visits " + own,
        "VACUUM ANALYZE visits");
    List<String> verdicts = new ArrayList<>();
    for (int round = 0; round < comparisons; round++) {
      int calls = List.of(5, 20, 100, 400).get(round % 4);
      dba.run("TRUNCATE amaze.builds, amaze.traffic_periods, amaze.traffic_reading");
      dba.resetStatistics();
      visit(calls, random);
      Builds.apply(dba, "added ON visits " + added);
      visit(calls, random);
      dba.run("CALL amaze_verify()", "DROP INDEX IF EXISTS added");
      verdicts.add(dba.value("SELECT verdict FROM amaze.builds"));
    }
    System.out.println(
        comparisons
            + " comparisons of "
            + what
            + ": "
            + verdicts.stream()
                .collect(
                    Collectors.groupingBy(
                        verdict -> verdict, TreeMap::new, Collectors.counting())));
    return verdicts;
  }

  private void visit(int calls, Random random) {
    String script =
        cluster.write(
            "visits.sql",
            "\\set page random_exponential(20, 2000, 4)\nSELECT sum(seen) FROM visits WHERE page = :page;\nSELECT * FROM visits WHERE id = :page;\n");
    String load =
        random.nextInt(3) == 0
            ? "for i in 1 2; do timeout 0.5 sh -c 'while :; do :; done' & done; "
            : "";
    cluster.shell(
        load
            + "pgbench -n -t "
            + calls
            + " --random-seed "
            + random.nextInt(1 << 30)
            + " -f "
            + script
            + "; wait");
  }

  private void day(Season season, int number) {
    StringBuilder scripts = new StringBuilder();
    season
        .calls()
        .forEach(
            (column, calls) ->
                scripts
                    .append(" -f ")
                    .append(
                        cluster.write(
                            column + ".sql",
                            "\\set n random(1, 4900)\nSELECT * FROM orders WHERE "
                                + column
                                + " = :n;\n"))
                    .append('@')
                    .append(calls));
    int calls = season.calls().values().stream().mapToInt(count -> count).sum();
    cluster.shell("pgbench -n --random-seed " + number + " -t " + calls + scripts);
    // A batch that bloats the indexes, on rows that the other writer leaves alone.
    dba.run(
        "UPDATE orders SET placed = placed + 1, note = note || '.' WHERE id % 20 = "
            + (1 + number % 19));
    if (number == HARMFUL_NIGHT) {
      dba.repeat(30, OLDEST_LATE);
      Builds.apply(dba, "lure ON parcels (sent)");

      dba.repeat(30, OLDEST_LATE);
    }
  }

  private void night(Season season, int number, boolean stable) {
    String last = dba.value("SELECT coalesce(max(entry_id), 0) FROM amaze.journal");
    dba.run("CALL amaze_tune('" + BUDGET + "')");
    System.out.println(
        "night "
            + number
            + ": "
            + dba.value("SELECT summary FROM amaze.status")
            + " "
            + Builds.keys(dba));
    List<String> changes =
        dba.column(
            "SELECT action || ' ' || index_name FROM amaze.journal WHERE entry_id > "
                + last
                + " AND action IN ('built', 'evicted', 'retired', 'reverted') ");
    assertThat(Builds.bytes(dba)).as("night " + number).isLessThanOrEqualTo(BUDGET);
    assertThat(Builds.indexes(dba))
        .doesNotContain("lure")
        .noneMatch(name -> name.contains("INVALID"));
    if (number == HARMFUL_NIGHT) {
      assertThat(dba.column("SELECT fate FROM amaze.builds WHERE index_name = 'lure'"))
          .containsExactly("reverted");
      changes = changes.stream().filter(change -> change.contains("orders")).toList();
    }
    if (stable) {
      assertThat(changes).as("night " + number).isEmpty();
      assertThat(Builds.keys(dba)).containsAll(season.best());
    }
  }
}
