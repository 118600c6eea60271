package amaze.lab.trap;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.lab.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The drift experiments, at a scale that proves only that they run. */
@EnabledOnOs(
    value = OS.LINUX,
    architectures = "amd64",
    disabledReason = "the native libraries are for Linux on x86-64")
class DriftIT {
  @TempDir Path folder;

  @AfterEach
  void deleteCluster() throws Exception {
    new Lab(folder).run("collect", "--delete-cluster");
  }

  @Test
  void perturbsValidlyThenTrainsAndPrintsTheFigureOnce() throws Exception {
    Lab lab = new Lab(folder);
    assertThat(lab.run("validity", "--sites=tpch", "--count=400"))
        .contains("400 keep to their constraint and limit, and 400 plan");

    String[] flags =
        ("--advisors=drop,amaze --generators=random,trap --constraints=shared_table --pool=20 --statements=3"
                + " --timed=2 --pretraining=2 --warm-up=2 --training=1 --seeds=1 --validation=1 --tests=1 --executed=1 --rivals=drop")
            .split(" ");
    String first = lab.run("drift", flags);
    assertThat(first)
        .contains("amaze-shared_table-trap: batch 1 of 1", "the best so far")
        .containsPattern("\\| TRAP \\| all( \\| -?\\d\\.\\d\\d){3} \\|")
        .containsPattern("\\| TRAP \\| 1 \\| measured( \\| -?\\d+\\.\\d\\d){4} \\|")
        .containsPattern("\\| shared table \\| amaze \\| -?\\d\\.\\d\\d");
    assertThat(Files.readString(Path.of(first.replaceFirst("(?s).*The plot is in ", "").strip())))
        .contains(">amaze</text>", "<path class='TRAP'");

    String second = lab.run("drift", flags);
    assertThat(second).doesNotContain("batch", "Timed", "validation");
    assertThat(tables(second)).isEqualTo(tables(first));
  }

  private static List<String> tables(String output) {
    return output.lines().filter(line -> line.startsWith("|")).toList();
  }
}
