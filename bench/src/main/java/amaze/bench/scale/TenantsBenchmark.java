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
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that shows how amaze's cost grows with the number of tenants, and whom it serves. */
@Command(name = "tenants", description = "Advises on 10 tenant schemas of 20 tables, and on many.")
public final class TenantsBenchmark implements Callable<Integer> {
  private static final int FEW = 10;
  private static final double MOST_TIMES = 3;
  private static final Pattern TENANT = Pattern.compile(" ON tenant_(\\d+)\\.");

  @Option(
      names = "--work",
      paramLabel = "FOLDER",
      description = "Where the cluster is noted (default: build/bench/tenants).")
  private Path work = SourceTree.file("build/bench/tenants");

  @Option(names = "--tenants", paramLabel = "N", description = "How many (default: 1000).")
  private int tenants = 1_000;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Of which the median counts (default: 3).")
  private int runs = 3;

  @Option(names = "--delete-cluster", description = "Only delete its cluster.")
  private boolean deleteCluster;

  /** Fails if the ratio is over three, a large tenant gets no index, or an empty one gets any. */
  @Override
  public Integer call() throws IOException {
    Files.createDirectories(work);
    if (deleteCluster) {
      OwnCluster.delete(work);
      return 0;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Tenants",
            "Entries",
            "Indexes",
            "Large tenants served",
            "Empty tenants served",
            "Planner calls",
            "JVM MB",
            "Seconds",
            "Times"));
    List<Double> seconds = new ArrayList<>();
    boolean holds = true;
    try (OwnCluster cluster =
        OwnCluster.start(
            work, Path.of("/var/tmp"), Map.of("shared_buffers", "512MB", "fsync", "off"))) {
      for (int count : List.of(FEW, tenants)) {
        TenantDatabase database = new TenantDatabase(count);
        Target target = Loader.load(cluster, "tenants_" + count, database::fill);
        String entries = record(database, target);
        ResourceUsage usage = median(target);
        Set<Integer> served =
            TENANT
                .matcher(Files.readString(work.resolve("advisor.out")))
                .results()
                .map(found -> Integer.parseInt(found.group(1)))
                .collect(Collectors.toSet());
        IntPredicate isEmpty = tenant -> TenantDatabase.rows(tenant) == 0;
        seconds.add(usage.seconds());
        double ratio = usage.seconds() / seconds.get(0);
        holds &=
            ratio <= MOST_TIMES
                && IntStream.range(0, count)
                    .filter(TenantDatabase::isLarge)
                    .allMatch(served::contains)
                && served.stream().noneMatch(isEmpty::test);
        rows.add(
            List.of(
                Integer.toString(count),
                entries,
                Long.toString(usage.creates()),
                share(served, count, TenantDatabase::isLarge),
                share(served, count, isEmpty),
                Integer.toString(usage.plannerCalls()),
                Long.toString(Math.round(usage.jvmMegabytes())),
                String.format(Locale.ROOT, "%.1f", usage.seconds()),
                String.format(Locale.ROOT, "%.1f", ratio)));
      }
    }
    System.out.print(MarkdownTable.of(rows));
    return holds ? 0 : 1;
  }

  private ResourceUsage median(Target target) throws IOException {
    List<ResourceUsage> all = new ArrayList<>();
    while (all.size() < Math.max(1, runs)) {
      all.add(ResourceUsage.of(target, work, ResourceUsage.RECOMMEND));
      Log.say("%s", all.get(all.size() - 1));
    }
    all.sort(Comparator.comparingDouble(ResourceUsage::seconds));
    return all.get(all.size() / 2);
  }

  /** Gives the number of entries that pg_stat_statements has kept. */
  private static String record(TenantDatabase database, Target target) {
    try (Client client = target.connect()) {
      client.execute("SELECT pg_stat_statements_reset()");
      client.execute("SET pg_stat_statements.track = top");
      database.run(client);
      return client.column("SELECT count(*) FROM public.pg_stat_statements").get(0);
    }
  }

  private static String share(Set<Integer> served, int count, IntPredicate kind) {
    return served.stream().filter(kind::test).count()
        + " of "
        + IntStream.range(0, count).filter(kind).count();
  }
}
