package amaze.cli;

import amaze.command.Result;
import amaze.ingest.MigrationFiles;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags and the output of a review. */
@Command(
    name = "review",
    description =
        "What a migration and new statements will do to production. Exit code 3: a finding.",
    footer = {
      "  amaze review --snapshot shop.amaze --migration V42__drop_index.sql",
      "  amaze review --snapshot shop.amaze --workload tests.log --format markdown",
      "  amaze review --snapshot shop.amaze --workload tests.log --format django"
    })
final class ReviewSubcommand extends Subcommand {
  @Mixin SnapshotFlag snapshot = new SnapshotFlag();

  @Option(
      names = "--migration",
      paramLabel = "PATH",
      description =
          "SQL that production has not run: a file, a folder in version order, or - for standard input. Can be repeated.")
  private List<File> migrations = new ArrayList<>();

  @Mixin private WorkloadFlags workload = new WorkloadFlags();

  @Option(
      names = "--accepted",
      paramLabel = "FILE",
      description = "The findings that stay quiet, by their keys.")
  private @Nullable File accepted;

  @Option(names = "--accept", description = "Add the findings to that file, and exit with 0.")
  private boolean accept;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "When to give up with an error (default: 30min).")
  private @Nullable String timeLimit;

  @Mixin MigrationFlags migration = new MigrationFlags();

  @Override
  void describe(ObjectNode request, ObjectNode arguments) {
    if (accept && accepted == null) {
      throw AmazeException.invalid("--accept needs a file to write", "Add --accepted FILE.");
    }
    if (!snapshot.isGiven()) {
      throw AmazeException.invalid(
          "a review needs --snapshot", "Take one with \"amaze snapshot CONNECTION > FILE\".");
    }
    if (accepted != null) {
      arguments.set("accepted", Json.array(new AcceptedFindings(accepted.toPath()).keys()));
    }
    if (!migrations.isEmpty()) {
      arguments.set(
          "migration", MigrationFiles.read(migrations.stream().map(File::getPath).toList()));
    }
    arguments.put("time_limit", timeLimit);
    workload.describe(arguments);
    if (arguments.hasNonNull("workload")) {
      throw AmazeException.invalid(
          "a snapshot has no saved workloads", "Pass the statements in --workload.");
    }
  }

  @Override
  List<ObjectNode> advice(Result result) {
    Map<String, ObjectNode> byDdl = new LinkedHashMap<>();
    for (ObjectNode finding : result.rows()) {
      finding
          .path("advice")
          .forEach(row -> byDdl.putIfAbsent(row.path("ddl").asText(), (ObjectNode) row));
    }
    long others =
        result.rows().stream().filter(finding -> finding.path("advice").isEmpty()).count();
    if (others > 0) {
      terminal()
          .notice(
              "this output leaves out "
                  + Phrases.count(others, "finding", "findings")
                  + " that no new index cures",
              "--format table shows each with its fix.");
    }
    return List.copyOf(byDdl.values());
  }

  @Override
  String render(Format chosen, Result result) {
    return switch (chosen) {
      case TABLE ->
          ReviewText.forTerminal(result.rows(), Wrapping.widthIf("amaze.output_is_terminal"));
      case MARKDOWN -> ReviewText.markdown(result.rows(), terminal().warnings());
      case SQL -> chosen.render(new Result(List.of(), advice(result)));
      default -> chosen.render(result);
    };
  }

  @Override
  int exitCode(Result result) {
    if (accept && accepted != null) {
      new AcceptedFindings(accepted.toPath()).add(result.rows());
      terminal()
          .notice(
              "added "
                  + Phrases.count(result.rows().size(), "finding", "findings")
                  + " to "
                  + accepted,
              null);
    }
    return accept || result.rows().isEmpty() ? 0 : Main.FINDING;
  }
}
