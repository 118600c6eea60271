package amaze.bench.scale;

import amaze.bench.Client;
import amaze.bench.Loader;
import amaze.bench.Log;
import amaze.bench.MarkdownTable;
import amaze.bench.OwnCluster;
import amaze.bench.SourceTree;
import amaze.bench.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The command that shows how amaze's cost grows with a database, and what others lose meanwhile.
 */
@Command(
    name = "scale",
    description = "Advises on a usual database and on larger ones, and beside pgbench.")
public final class ScaleBenchmark implements Callable<Integer> {
  private static final SyntheticDatabase USUAL =
      new SyntheticDatabase("usual", 500, 20, 200, 100, 3_000);

  /** Pairs of a database and a larger one, and then one by itself. */
  private static final List<SyntheticDatabase> DATABASES =
      List.of(
          USUAL,
          new SyntheticDatabase("tenfold", 5_000, 20, 2_000, 1_000, 3_000),
          new SyntheticDatabase("few_rows", 14, 0, 2, 0, 500_000),
          new SyntheticDatabase("tenfold_rows", 14, 0, 2, 0, 5_000_000),
          // The planner's own work is the product of these statements and the partitions.
          new SyntheticDatabase("tenfold", 5_000, 200, 2_000, 1_000, 3_000));

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where the cluster is noted (default: build/bench/scale).")
  private Path work = SourceTree.file("build/bench/scale");

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of each run of pgbench, or 0 for none (default: 8).")
  private int seconds = 8;

  @Option(names = "--delete-cluster", description = "Only delete its cluster.")
  private boolean deleteCluster;

  @Override
  public Integer call() throws IOException {
    Files.createDirectories(work);
    if (deleteCluster) {
      OwnCluster.delete(work);
      return 0;
    }
    try (OwnCluster cluster =
        OwnCluster.start(work, Path.of("/var/tmp"), Map.of("pg_stat_statements.max", "10000"))) {
      List<Target> targets = new ArrayList<>();
      for (SyntheticDatabase database : DATABASES) {
        targets.add(Loader.load(cluster, database.name(), database::fill));
      }
      List<List<String>> rows = new ArrayList<>();
      rows.add(
          List.of(
              "Statements",
              "On the partitions",
              "Tables",
              "Partitions",
              "Rows of a table",
              "Indexes",
              "Planner calls",
              "Seconds",
              "JVM MB",
              "Sessions MB"));
      ResourceUsage before = new ResourceUsage(0, 0, 0, 0, 0);
      for (int i = 0; i < DATABASES.size(); i++) {
        SyntheticDatabase database = DATABASES.get(i);
        record(database, targets.get(i));
        ResourceUsage now = ResourceUsage.ofAdvice(targets.get(i), work);
        rows.add(row(database, now, Optional.of(before).filter(any -> rows.size() % 2 == 0)));
        Log.say("%s: %s", database.name(), now);
        before = now;
      }
      System.out.print(MarkdownTable.of(rows));
      if (seconds > 0) {
        record(USUAL, targets.get(0));
        System.out.print(new InterferenceBenchmark(cluster, targets.get(0), work, seconds).table());
      }
    }
    return 0;
  }

  private static void record(SyntheticDatabase database, Target target) {
    try (Client client = target.connect()) {
      client.execute("SELECT pg_stat_statements_reset()");
      client.execute("SET pg_stat_statements.track = top");
      database.workload().forEach(client::execute);
    }
  }

  private static List<String> row(
      SyntheticDatabase database, ResourceUsage now, Optional<ResourceUsage> smaller) {
    Function<ToDoubleFunction<ResourceUsage>, String> cell =
        figure ->
            String.format(Locale.ROOT, "%.1f", figure.applyAsDouble(now))
                + smaller
                    .map(
                        other ->
                            String.format(
                                Locale.ROOT,
                                " (%.1f times)",
                                figure.applyAsDouble(now) / figure.applyAsDouble(other)))
                    .orElse("");
    return Stream.concat(
            Stream.of(
                    database.statements(),
                    database.onPartitions(),
                    database.tables(),
                    database.partitions(),
                    database.rows(),
                    now.indexes(),
                    now.plannerCalls())
                .map(Object::toString),
            Stream.of(
                cell.apply(ResourceUsage::seconds),
                cell.apply(ResourceUsage::jvmMegabytes),
                cell.apply(ResourceUsage::sessionMegabytes)))
        .toList();
  }
}
