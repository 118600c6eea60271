package amaze.cli;

import java.util.List;
import java.util.Map;

/**
 * The tests start amaze's JVM hundreds of times, and class data sharing saves 40% of each start.
 */
final class QuickJava {
  /** For the server and for the command. */
  static final Map<String, String> ENVIRONMENT = Map.of("JAVA_HOME", create());

  private QuickJava() {}

  /** Not under TMPDIR, because the server's user must reach it. */
  private static String create() {
    String folder = run("mktemp", "-d", "/tmp/amaze-java.XXXXXX");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> run("rm", "-rf", folder)));
    run(
        Cluster.ROOT + "/scripts/cluster",
        "run",
        "--",
        "sh",
        Cluster.ROOT + "/java/testing/src/test/resources/amaze/cli/quick-java.sh",
        folder,
        System.getProperty("java.home"),
        Cluster.ROOT + "/build/amaze.jar");
    return folder;
  }

  private static String run(String... command) {
    return Outcome.of(List.of(command), Map.of(), "").text();
  }
}
