package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.command.Result;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Prints samples in Prometheus's text format. */
@Command(
    name = "metrics",
    description = "The state of tuning runs, budget and savings, for Prometheus.",
    footer = {"  amaze metrics shop", "  amaze metrics --all-databases service=monitor"})
final class MetricsSubcommand extends Subcommand {
  @Option(names = "--all-databases", description = "For each database of the cluster.")
  private boolean allDatabases;

  @Override
  boolean isForAllDatabases() {
    return allDatabases;
  }

  /** All samples of a metric must stand together. */
  @Override
  String render(Format chosen, Result result) {
    if (chosen == Format.JSON) {
      return chosen.render(result);
    }
    StringBuilder text = new StringBuilder();
    Set<String> described = new HashSet<>();
    for (ObjectNode row :
        result.rows().stream()
            .sorted(Comparator.comparing(row -> row.path("metric").asText()))
            .toList()) {
      String metric = row.path("metric").asText();
      if (described.add(metric)) {
        text.append(
            "# HELP %1$s %2$s\n# TYPE %1$s gauge\n".formatted(metric, row.path("help").asText()));
      }
      String labels =
          row.path("labels")
              .propertyStream()
              .map(label -> label.getKey() + "=\"" + escaped(label.getValue().asText()) + '"')
              .collect(joining(",", "{", "} "));
      text.append(metric + labels + row.path("value").decimalValue().toPlainString() + "\n");
    }
    return text.toString();
  }

  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
