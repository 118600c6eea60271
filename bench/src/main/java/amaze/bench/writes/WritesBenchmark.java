package amaze.bench.writes;

import amaze.bench.MarkdownTable;
import amaze.bench.SourceTree;
import amaze.whatif.writes.WritePrices;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command that "make bench-writes" runs. No price was fitted to its tables or indexes. */
@Command(
    name = "writes",
    description = "Compares the predicted cost of indexes with the throughput that pgbench loses.")
public final class WritesBenchmark implements Callable<Integer> {
  private static final double TARGET = 0.3;

  @Option(
      names = "--clock",
      paramLabel = "NAME",
      description = "pgbench (the default), or cpu for the backend's CPU time on a busy machine.")
  private CaseRunner.Clock clock = CaseRunner.Clock.PGBENCH;

  @Override
  public Integer call() throws IOException {
    List<Observation> observations =
        CaseRunner.run(
            WriteCase.read("held-out.json"), clock, SourceTree.file("build/bench/writes"));
    System.out.print(report(observations, WritePrices.SHIPPED));
    return 0;
  }

  /** The predicted loss takes only the time without the indexes from the measurement. */
  static String report(List<Observation> observations, WritePrices prices) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Case",
            "Added µs a row",
            "Predicted",
            "Loss",
            "Predicted",
            "Error",
            "Added WAL bytes a row",
            "Predicted"));
    int lossWithin = 0;
    int walWithin = 0;
    for (Observation each : observations) {
      double nanoseconds = 1e6 * prices.milliseconds(each.work());
      double loss = each.loss(each.addedNanoseconds());
      double error = each.loss(nanoseconds) / loss - 1;
      double wal = prices.walBytes(each.work());
      lossWithin += Math.abs(error) <= TARGET ? 1 : 0;
      walWithin += Math.abs(wal - each.addedWal()) <= TARGET * each.addedWal() ? 1 : 0;
      rows.add(
          List.of(
              each.name(),
              format("%.1f", each.addedNanoseconds() / 1e3),
              format("%.1f", nanoseconds / 1e3),
              format("%.0f%%", 100 * loss),
              format("%.0f%%", 100 * each.loss(nanoseconds)),
              format("%+.0f%%", 100 * error),
              format("%.0f", each.addedWal()),
              format("%.0f", wal)));
    }
    return MarkdownTable.of(rows)
        + "Of %d cases, the loss is within %.0f%% in %d and the WAL in %d.%n"
            .formatted(observations.size(), 100 * TARGET, lossWithin, walWithin);
  }

  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }
}
