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
  record Round(
      Setup setup, List<String> statements, List<Measured> queries, List<TimedQuery> plans) {}

  /** The settings of a round, and the indexes that the tables have before any is added. */
  record Setup(List<String> settings, boolean keys, List<String> indexes) {
    /** Each fourth round is parallel. Prices are fitted to the others, so the first is not. */
    static Setup draw(int round, BuiltIndexes pool, Random random) {
      return new Setup(
          List.of(
              "random_page_cost = " + SeededRandom.of(List.of(1.1, 1.1, 2, 4), random),
              "work_mem = '" + SeededRandom.of(List.of(4, 16, 64), random) + "MB'",
              "max_parallel_workers_per_gather = " + (round % 4 == 3 ? 2 : 0)),
          random.nextInt(5) < 3,
          SeededRandom.some(
              pool.definitions(), SeededRandom.of(List.of(0, 4, 10), random), random));
    }

    boolean isParallel() {
      return !settings.contains("max_parallel_workers_per_gather = 0");
    }

    /** Small tables get the parallel plans of large ones. */
    void apply(BenchmarkDatabase database, Client client, BuiltIndexes pool) {
      List<String> all = new ArrayList<>(settings);
      all.add("max_parallel_workers = 0");
      all.add("min_parallel_table_scan_size = '2MB'");
      all.add("parallel_setup_cost = 250");
      for (String setting : all) {
        client.execute("SET " + setting + "; ALTER DATABASE " + database + " SET " + setting);
      }
      pool.show(keys, indexes);
    }
  }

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

  @Option(
      names = "--replan",
      description = "Work out the features of the kept rounds again, and keep their times.")
  private boolean replan;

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
          Setup setup = Setup.draw(number, pool, random);
          setup.apply(database, client, pool);
          Round round = new Round(setup, queries, new ArrayList<>(), new ArrayList<>());
          for (PlanPairGenerator.Proposal each :
              new PlanPairGenerator(pool, random).propose(target, queries)) {
            Timer timer = new Timer(client, pool, each.statement().sql(), clusterOptions.size());
            measure(database, timer, each, round);
          }
          rounds.put(key, round);
        } else if (replan) {
          Round old = rounds.get(key).orElseThrow();
          old.setup().apply(database, client, pool);
          rounds.put(
              key,
              new Round(
                  old.setup(),
                  old.statements(),
                  PlanPairGenerator.replan(target, old.statements(), old.queries()),
                  old.plans()));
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
      BenchmarkDatabase database, Timer timer, PlanPairGenerator.Proposal proposal, Round round) {
    PlannedStatement statement = proposal.statement();
    try {
      List<Measured.Change> changes = timer.measure(proposal);
      if (!changes.isEmpty()) {
        String site = database.toString();
        if (!round.setup().isParallel()) {
          round.plans().add(timer.plans(site, changes));
        }
        round
            .queries()
            .add(
                new Measured(
                    site,
                    Digest.of(statement.sql()),
                    String.join(", ", round.setup().settings()),
                    statement.today().features().json(),
                    changes));
      }
    } catch (AmazeException failure) {
      Log.say("Skipped a query: %s", Client.reason(failure));
    }
  }
}
