package amaze.cli;

import amaze.command.Result;
import amaze.snapshot.SnapshotFile;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** "amaze snapshot", the one subcommand whose output is not text. */
@Command(
    name = "snapshot",
    description = "The schema, statistics, sizes, settings and workload as one file, without rows.",
    footer = {
      "  amaze snapshot shop > shop.amaze",
      "  amaze snapshot --values --output shop.amaze shop"
    })
final class SnapshotSubcommand extends Subcommand {
  @Mixin ReplicaFlags replicas = new ReplicaFlags();
  @Mixin private WorkloadFlags workload = new WorkloadFlags();

  @Option(
      names = "--values",
      description = "Keep the values in statistics and statements, in place of stand-ins.")
  private boolean values;

  @Option(names = "--output", paramLabel = "FILE", description = "In place of standard output.")
  private @Nullable File output;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "For planning and sampling (default: 5min).")
  private @Nullable String timeLimit;

  @Override
  void describe(ObjectNode request, ObjectNode arguments) {
    // The launcher sets this, because Java cannot tell.
    if (output == null && Boolean.getBoolean("amaze.output_is_terminal")) {
      throw AmazeException.invalid(
          "a snapshot is binary, and standard output is a terminal",
          "Add > FILE or --output FILE.");
    }
    arguments.put("values", values).put("time_limit", timeLimit);
    workload.describe(arguments);
  }

  @Override
  String render(Format chosen, Result result) {
    try (OutputStream out =
        output == null ? new FileOutputStream(FileDescriptor.out) : new FileOutputStream(output)) {
      SnapshotFile.write(result.rows().get(0), out);
      return "";
    } catch (IOException failure) {
      throw new AmazeException(
          SqlState.FILE,
          "cannot write the snapshot: " + failure.getMessage(),
          "Name a file on a disk with room.");
    }
  }
}
