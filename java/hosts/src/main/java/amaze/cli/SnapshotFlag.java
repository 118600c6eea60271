package amaze.cli;

import amaze.snapshot.SnapshotFile;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flag that makes a subcommand work from a snapshot. It goes beside the request's arguments.
 */
final class SnapshotFlag {
  @Option(
      names = "--snapshot",
      order = 70,
      paramLabel = "FILE",
      description =
          "Work from a snapshot. CONNECTION is then an empty scratch database, or none for a throwaway server.")
  private @Nullable File file;

  boolean isGiven() {
    return file != null;
  }

  void describe(ObjectNode request) {
    if (file != null) {
      request.set("snapshot", SnapshotFile.read(file.toPath()));
    }
  }
}
