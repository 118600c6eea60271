package amaze.lab;

import amaze.bench.Client;
import amaze.bench.Digest;
import amaze.bench.Journal;
import amaze.bench.Log;
import amaze.bench.OwnCluster;
import amaze.bench.Target;
import amaze.host.AmazeException;
import amaze.workload.PlannedStatement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that measures plans. Each round is kept as it ends, and is not measured again. */
@Command(
    name = "collect",
    description = "Builds drawn indexes and times drawn queries. It goes on where it stopped.")
final class Collect implements Callable<Integer> {
  private static final int DRAWN_QUERIES = 24;
  private static final int GIVEN_QUERIES = 6;

  /** The queries of one round. */
  record Round(List<Measured> queries) {}

  @Option(
      names = "--sites",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES} (default: all).")
  private List<Site> sites = List.of(Site.values());

  @Option(
      names = "--plans",
      paramLabel = "N",
      description = "The changed plans to reach in each database (default: 1100).")
  private int plans = 1100;

  @Option(
      names = "--queries",
      paramLabel = "NAME=FOLDER",
      description = "Further queries of a database, which are mixed with the drawn ones.")
  private Map<Site, Path> folders = new EnumMap<>(Site.class);

  @Mixin private Premises premises = new Premises("build/lab");

  @Mixin private Measurements measurements = new Measurements();

  @Option(names = "--delete-cluster", description = "Only delete the lab's cluster.")
  private boolean deleteCluster;

  @Override
  public Integer call() throws IOException {
    Path work = Files.createDirectories(premises.work());
    if (deleteCluster) {
      OwnCluster.delete(work);
      return 0;
    }
    Journal<Round> rounds = new Journal<>(work.resolve("rounds.jsonl"), Round.class);
    try (OwnCluster cluster = premises.start()) {
      for (Site site : sites) {
        collect(site, premises.load(site, cluster), rounds);
      }
    }
    measurements.write(
        rounds.values().stream().flatMap(round -> round.queries().stream()).toList());
    return 0;
  }

  private void collect(Site site, Target target, Journal<Round> rounds) throws IOException {
    List<String> given = premises.queries(site, Optional.ofNullable(folders.get(site)));
    try (Client client = target.connect()) {
      Pool pool = new Pool(client, site.references());
      QueryGenerator generator = new QueryGenerator(client, site.references());
      long changed = 0;
      // The bound ends the work in a database whose queries are all too fast.
      for (int number = 0; changed < plans && number < plans; number++) {
        String key = site + "/" + number;
        if (rounds.get(key).isEmpty()) {
          Random random = new Random(new SplittableRandom(key.hashCode()).nextLong());
          List<String> queries = new ArrayList<>(Draw.some(given, GIVEN_QUERIES, random));
          Stream.generate(() -> generator.next(random)).limit(DRAWN_QUERIES).forEach(queries::add);
          String settings = vary(site, client, pool, random);
          List<Measured> measured = new ArrayList<>();
          for (Proposer.Proposal each : new Proposer(pool, random).propose(target, queries)) {
            measure(site, settings, new Timer(client, pool, each.statement().sql()), each)
                .ifPresent(measured::add);
          }
          rounds.put(key, new Round(measured));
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

  private static Optional<Measured> measure(
      Site site, String settings, Timer timer, Proposer.Proposal proposal) {
    PlannedStatement statement = proposal.statement();
    try {
      return Optional.of(timer.measure(proposal))
          .filter(changes -> !changes.isEmpty())
          .map(
              changes ->
                  new Measured(
                      site.toString(),
                      Digest.of(statement.sql()),
                      settings,
                      statement.today().sketch().json(),
                      changes));
    } catch (AmazeException failure) {
      Log.say("Skipped a query: %s", Client.reason(failure));
      return Optional.empty();
    }
  }

  private static String vary(Site site, Client client, Pool pool, Random random) {
    List<String> settings =
        List.of(
            "random_page_cost = " + Draw.of(List.of(1.1, 1.1, 2, 4), random),
            "work_mem = '" + Draw.of(List.of(4, 16, 64), random) + "MB'");
    for (String setting : settings) {
      client.execute("SET " + setting + "; ALTER DATABASE " + site + " SET " + setting);
    }
    boolean keys = random.nextInt(5) < 2;
    pool.showKeys(keys);
    return String.join(", ", settings) + (keys ? ", primary keys" : "");
  }
}
