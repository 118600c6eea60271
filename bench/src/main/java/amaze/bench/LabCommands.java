package amaze.bench;

import amaze.spi.AmazeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The command lines by which the lab trains and asks a learning advisor.
 *
 * @param models a folder of this database and these queries alone
 */
record LabCommands(Target target, Queries queries, Path models, Flags flags) {
  private static final String JAR = "build/amaze-lab.jar";

  static void require() {
    if (!Files.exists(SourceTree.file(JAR))) {
      throw AmazeException.invalid(
          "the advisors that learn need the lab, which is not built",
          "Run \"make bench-learned\" in place of \"make bench\".");
    }
  }

  /**
   * It trains on mixes of the benchmark's own queries, as SWIRL's authors do, if there is no model.
   */
  List<String> train(BenchmarkedAdvisor advisor) {
    List<String> command =
        lab(
            "learn",
            "--advisors=" + advisor.name(),
            "--database=" + target.connection(),
            "--queries=" + queries.path(),
            "--sizes=hypopg",
            "--exam=0",
            "--models=" + models);
    if (flags.games != null) {
      command.add("--games=" + flags.games);
    }
    if (BenchmarkedAdvisor.named(flags.redo).contains(advisor)) {
      command.add("--again");
    }
    return command;
  }

  List<String> advise(BenchmarkedAdvisor advisor, String budget) {
    return lab(
        "advise",
        "--model=" + models.resolve(advisor.name() + ".model"),
        "--workload=" + queries.path(),
        "--budget=" + budget,
        "--",
        target.connection());
  }

  private List<String> lab(String subcommand, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-XX:+UseSerialGC",
                "-jar",
                SourceTree.file(JAR).toString(),
                subcommand,
                "--work=" + flags.work));
    command.addAll(List.of(arguments));
    return command;
  }
}
