package amaze.bench.writes;

import amaze.bench.SourceTree;
import amaze.whatif.writes.WritePrices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that "make write-prices" runs. */
@Command(
    name = "write-prices",
    description =
        "Times writes with and without indexes, and fits the prices of index maintenance.")
public final class FitWritePrices implements Callable<Integer> {
  private static final String SHIPPED =
      "java/core/src/main/resources/amaze/whatif/writes/prices.json";

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Where the prices go (default: " + SHIPPED + ").")
  private Path out = SourceTree.file(SHIPPED);

  @Override
  public Integer call() throws IOException {
    List<Observation> observations =
        CaseRunner.run(
            WriteCase.read("fitted.json"),
            CaseRunner.Clock.CPU,
            SourceTree.file("build/bench/writes"));
    WritePrices prices = WritePriceFitter.fit(observations);
    Files.writeString(out, prices.json().toPrettyString() + "\n");
    System.out.print(WritesBenchmark.report(observations, prices));
    return 0;
  }
}
