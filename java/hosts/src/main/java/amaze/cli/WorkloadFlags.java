package amaze.cli;

import amaze.ingest.Sources;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name statements to use instead of pg_stat_statements. */
final class WorkloadFlags {
  @Option(
      names = "--workload",
      paramLabel = "PATH",
      description =
          "A .sql file, a server log, a CSV export of pg_stat_statements, a folder of them, or - for standard input. Can be repeated.")
  private List<File> paths = new ArrayList<>();

  @Option(
      names = "--queries",
      paramLabel = "SQL",
      description = "Statements, in place of pg_stat_statements. Can be repeated.")
  private List<String> queries = new ArrayList<>();

  @Option(
      names = "--saved-workload",
      paramLabel = "NAME",
      description = "A saved workload, by name.")
  private @Nullable String saved;

  void describe(ObjectNode arguments) {
    arguments.put("workload", saved);
    if (!paths.isEmpty() || !queries.isEmpty()) {
      Terminal terminal = new Terminal();
      try {
        Sources sources = Sources.read(paths.stream().map(File::getPath).toList(), terminal);
        arguments.set("queries", Json.array(queries).addAll(Json.array(sources.scripts())));
        if (!sources.statements().isEmpty()) {
          arguments.set("statements", sources.statements());
        }
      } finally {
        terminal.clearProgress();
      }
    }
  }
}
