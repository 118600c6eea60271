package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A snapshot as a file, and the throwaway server. */
class SnapshotCommandIT {
  private static final String VERSION_1 =
      Cluster.ROOT + "/java/testing/src/test/resources/amaze/cli/version-1.snapshot";

  @Test
  void aFileOfVersionOneOpensInAThrowawayServer() {
    Outcome outcome =
        Cluster.shared()
            .amaze(
                "unused",
                "recommend",
                "--budget",
                "1GB",
                "--snapshot",
                VERSION_1,
                "--format",
                "sql");
    assertThat(outcome.text())
        .contains(
            "CREATE INDEX CONCURRENTLY amaze_orders_customer_id ON public.orders (customer_id)");
  }

  @Test
  void ctrlCRemovesTheThrowawayServer() throws Exception {
    Process amaze =
        new ProcessBuilder(
                "env",
                "--default-signal=INT",
                Cluster.ROOT + "/scripts/amaze",
                "candidates",
                "--snapshot",
                VERSION_1)
            .start();
    List<String> folders = new ArrayList<>();
    while (folders.isEmpty() && amaze.isAlive()) {
      amaze
          .descendants()
          .flatMap(process -> process.info().arguments().stream().flatMap(Arrays::stream))
          .filter(argument -> argument.matches("/tmp/amaze-snapshot\\.\\w+/data"))
          .forEach(folders::add);
      Thread.sleep(10);
    }
    Outcome.of(List.of("sh", "-c", "kill -INT " + amaze.pid()), Map.of(), "");
    assertThat(amaze.waitFor()).isEqualTo(130);
    assertThat(Path.of(folders.get(0)).getParent()).doesNotExist();
  }

  @Test
  void theCommandWritesGzipAndNeverToATerminal(@TempDir Path folder) throws IOException {
    String file = folder.resolve("empty.snapshot").toString();
    String amaze = Cluster.ROOT + "/scripts/amaze snapshot --queries 'SELECT 1'";
    Cluster.shared().onThisMachine("postgres", "sh", "-c", amaze + " > " + file).text();
    assertThat(Files.readAllBytes(Path.of(file))).startsWith(0x1f, 0x8b);
    assertThat(
            Cluster.shared().onThisMachine("postgres", "script", "-qec", amaze, "/dev/null").out())
        .contains("a snapshot is binary");
  }
}
