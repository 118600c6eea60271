package amaze.bench.scale;

import amaze.bench.Client;
import amaze.bench.Loader;
import amaze.bench.Log;
import amaze.bench.MarkdownTable;
import amaze.bench.OwnCluster;
import amaze.bench.SourceTree;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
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
      new SyntheticDatabase("usual", 500, 20, 200, 100, 3_000, false);

  private static final String REVIEW = "review";
  private static final String PGBENCH = "pgbench";

  private static final List<Row> ROWS =
      List.of(
          new Row("usual", USUAL),
          new Row(
              "small-gains",
              new SyntheticDatabase("tenfold", 5_000, 20, 2_000, 1_000, 3_000, false)),
          // The planner's own work is the product of these statements and the partitions.
          new Row(
              "partitions",
              new SyntheticDatabase("tenfold", 5_000, 200, 2_000, 1_000, 3_000, false)),
          new Row("few-rows", new SyntheticDatabase("few_rows", 14, 0, 2, 0, 500_000, false)),
          new Row(
              "many-rows", new SyntheticDatabase("tenfold_rows", 14, 0, 2, 0, 5_000_000, false)),
          new Row(
              "redesign", new SyntheticDatabase("over_indexed", 5_000, 0, 2_000, 0, 3_000, true)));

  private static final List<String> HEADINGS =
      List.of(
          "Row",
          "Statements",
          "On the partitions",
          "Tables",
          "Partitions",
          "Rows of a table",
          "Creates",
          "Drops",
          "Planner calls",
          "Seconds",
          "JVM CPU seconds",
          "JVM MB",
          "Sessions MB");

  private record Row(String name, SyntheticDatabase database) {}

  @Option(
      names = "--rows",
      split = ",",
      paramLabel = "NAME",
      description =
          "Some of usual, small-gains, partitions, few-rows, many-rows, redesign, review and pgbench (default: all).")
  private List<String> chosen = names();

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where the cluster is noted (default: build/bench/scale).")
  private Path work = SourceTree.file("build/bench/scale");

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Of each run of pgbench (default: 8).")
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
    if (!names().containsAll(chosen)) {
      throw AmazeException.invalid(
          "unknown row among " + chosen, "The rows are " + String.join(", ", names()) + ".");
    }
    try (OwnCluster cluster =
        OwnCluster.start(work, Path.of("/var/tmp"), Map.of("pg_stat_statements.max", "10000"))) {
      // A redesign hides indexes with the extension's library, which must be of this build.
      cluster.reinstall();
      List<List<String>> table = new ArrayList<>(List.of(HEADINGS));
      for (Row row : ROWS) {
        if (chosen.contains(row.name())) {
          ResourceUsage usage =
              ResourceUsage.of(
                  recorded(cluster, row.database()),
                  work,
                  row.database().overIndexed() ? ResourceUsage.REDESIGN : ResourceUsage.RECOMMEND);
          Log.say("%s: %s", row.name(), usage);
          table.add(cells(row, usage));
        }
      }
      System.out.print(table.size() > 1 ? MarkdownTable.of(table) : "");
      if (chosen.contains(REVIEW)) {
        System.out.print(
            new ReviewBenchmark(recorded(cluster, ReviewBenchmark.DATABASE), work).table());
      }
      if (chosen.contains(PGBENCH)) {
        System.out.print(
            new InterferenceBenchmark(cluster, recorded(cluster, USUAL), work, seconds).table());
      }
    }
    return 0;
  }

  private static List<String> names() {
    return Stream.concat(ROWS.stream().map(Row::name), Stream.of(REVIEW, PGBENCH)).toList();
  }

  /** The database, with no other statements and no other scans than those of its workload. */
  private static Target recorded(OwnCluster cluster, SyntheticDatabase database)
      throws IOException {
    Target target = Loader.load(cluster, database.name(), database::fill);
    try (Client client = target.connect()) {
      client.execute("SELECT pg_stat_statements_reset(), pg_stat_reset()");
      client.execute("SET pg_stat_statements.track = top");
      database.workload().forEach(client::execute);
    }
    return target;
  }

  private static List<String> cells(Row row, ResourceUsage usage) {
    SyntheticDatabase database = row.database();
    return Stream.concat(
            Stream.of(
                    row.name(),
                    database.statements(),
                    database.onPartitions(),
                    database.tables(),
                    database.partitions(),
                    database.rows(),
                    usage.creates(),
                    usage.drops(),
                    usage.plannerCalls())
                .map(Object::toString),
            Stream.of(
                    usage.seconds(),
                    usage.jvmSeconds(),
                    usage.jvmMegabytes(),
                    usage.sessionMegabytes())
                .map(figure -> String.format(Locale.ROOT, "%.1f", figure)))
        .toList();
  }
}
