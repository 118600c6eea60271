package amaze.lab;

import amaze.bench.OwnCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command that measures plans for the regression indicator. */
@Command(
    name = "collect",
    description = "Builds drawn indexes and times drawn queries. It goes on where it stopped.")
final class Collect implements Callable<Integer> {
  @Mixin private PlanCollector collector = new PlanCollector();

  @Mixin private Measurements measurements = new Measurements();

  @Option(names = "--delete-cluster", description = "Only delete the lab's cluster.")
  private boolean deleteCluster;

  @Override
  public Integer call() throws IOException {
    if (deleteCluster) {
      OwnCluster.delete(Files.createDirectories(collector.cluster().work()));
      return 0;
    }
    try (OwnCluster cluster = collector.cluster().start()) {
      measurements.write(
          collector.collect(cluster).stream().flatMap(round -> round.queries().stream()).toList());
    }
    return 0;
  }
}
