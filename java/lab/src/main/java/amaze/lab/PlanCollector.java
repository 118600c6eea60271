package amaze.lab;

import amaze.bench.Client;
import amaze.bench.Digest;
import amaze.bench.JsonLinesStore;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import amaze.workload.PlannedStatement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Measures plans, and holds the flags for that. Each round is kept as it ends, and is not measured
 * again.
 */
final class PlanCollector {
  private static final int QUERIES = 30;

  /** The queries of one round. */
  record Round(List<Measured> queries, List<TimedQuery> plans) {}

  @Option(
      names = "--sites",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
  private List<BenchmarkDatabase> sites = List.of(BenchmarkDatabase.values());

  @Option(
      names = "--plans",
      paramLabel = "N",
      description = "The changed plans to reach in each database (default: 1100).")
  private int plans = 1100;

  @Option(
      names = "--queries",
      paramLabel = "NAME=FOLDER",
      description = "Further queries of a database, which are mixed with the drawn ones.")
  private Map<BenchmarkDatabase, Path> folders = new EnumMap<>(BenchmarkDatabase.class);

  @Option(
      names = "--given",
      paramLabel = "N",
      description = "How many of each round's 30 queries come from such a folder (default: 6).")
  private int givenQueries = 6;

  @Mixin private LabClusterOptions clusterOptions = new LabClusterOptions("build/lab");

  LabClusterOptions cluster() {
    return clusterOptions;
  }

  List<BenchmarkDatabase> sites() {
    return sites;
  }

  /** All rounds so far. */
  List<Round> collect(OwnCluster cluster) throws IOException {
    JsonLinesStore<Round> rounds =
        new JsonLinesStore<>(clusterOptions.work().resolve("rounds.jsonl"), Round.class);
    for (BenchmarkDatabase database : sites) {
      collect(database, clusterOptions.load(database, cluster), rounds);
    }
    return rounds.values();
  }

  private void collect(BenchmarkDatabase database, Target target, JsonLinesStore<Round> rounds)
      throws IOException {
    List<String> given =
        clusterOptions.queries(database, Optional.ofNullable(folders.get(database)));
    try (Client client = target.connect()) {
      BuiltIndexes pool = new BuiltIndexes(client, database.references());
      QueryGenerator generator = new QueryGenerator(client, database.references());
      long changed = 0;
      // The bound ends the work in a database whose queries are all too fast.
      for (int number = 0; changed < plans && number < plans; number++) {
        String key = database + "/" + number;
        if (rounds.get(key).isEmpty()) {
          Random random = new Random(new SplittableRandom(key.hashCode()).nextLong());
          List<String> queries = new ArrayList<>(SeededRandom.some(given, givenQueries, random));
          Stream.generate(() -> generator.next(random))
              .limit(Math.max(0, QUERIES - queries.size()))
              .forEach(queries::add);
          String settings = vary(database, client, pool, random);
          Round round = new Round(new ArrayList<>(), new ArrayList<>());
          for (PlanPairGenerator.Proposal each :
              new PlanPairGenerator(pool, random).propose(target, queries)) {
            measure(
                database, settings, new Timer(client, pool, each.statement().sql()), each, round);
          }
          rounds.put(key, round);
        }
        changed +=
            rounds.get(key).orElseThrow().queries().stream()
                .flatMap(query -> query.changes().stream())
                .filter(Measured.Change::changed)
                .count();
        Log.say("%s: %d of %d changed plans", key, changed, plans);
      }
    }
  }

  private static void measure(
      BenchmarkDatabase database,
      String settings,
      Timer timer,
      PlanPairGenerator.Proposal proposal,
      Round round) {
    PlannedStatement statement = proposal.statement();
    try {
      List<Measured.Change> changes = timer.measure(proposal);
      if (!changes.isEmpty()) {
        String site = database.toString();
        round.plans().add(timer.plans(site, changes));
        round
            .queries()
            .add(
                new Measured(
                    site,
                    Digest.of(statement.sql()),
                    settings,
                    statement.today().features().json(),
                    changes));
      }
    } catch (AmazeException failure) {
      Log.say("Skipped a query: %s", Client.reason(failure));
    }
  }

  private static String vary(
      BenchmarkDatabase database, Client client, BuiltIndexes pool, Random random) {
    List<String> settings =
        List.of(
            "random_page_cost = " + SeededRandom.of(List.of(1.1, 1.1, 2, 4), random),
            "work_mem = '" + SeededRandom.of(List.of(4, 16, 64), random) + "MB'");
    for (String setting : settings) {
      client.execute("SET " + setting + "; ALTER DATABASE " + database + " SET " + setting);
    }
    boolean keys = random.nextInt(5) < 2;
    pool.showKeys(keys);
    return String.join(", ", settings) + (keys ? ", primary keys" : "");
  }
}
