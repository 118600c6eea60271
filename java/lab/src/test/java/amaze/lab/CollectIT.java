package amaze.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The built jar, on a small database. */
class CollectIT {
  private static final Path ROOT = Path.of(System.getProperty("amaze.root"));

  @TempDir Path folder;

  @AfterEach
  void deleteCluster() throws Exception {
    collect("--delete-cluster");
  }

  @Test
  void measuresARoundOnce() throws Exception {
    collect("--plans", "1");
    String rounds = Files.readString(folder.resolve("rounds.jsonl"));
    collect("--plans", "1");

    assertThat(folder.resolve("rounds.jsonl")).hasContent(rounds);
    Measurements measurements = new Measurements();
    new CommandLine(measurements).parseArgs("--measurements", folder.resolve("all.gz").toString());
    assertThat(Query.outcomes(measurements.queries()))
        .anyMatch(outcome -> outcome.ratio() < 0.5 && outcome.promised() < 0.5);
  }

  private void collect(String... flags) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-jar",
                ROOT.resolve("build/amaze-lab.jar").toString(),
                "collect",
                "--sites=shop",
                "--size=0.1",
                "--work=" + folder,
                "--measurements=" + folder.resolve("all.gz")));
    command.addAll(List.of(flags));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
