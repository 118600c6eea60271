package amaze.cli;

import amaze.cli.sidecar.WarmSidecar;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A JAVA_HOME that spares the tests most of the cost of starting amaze. Calls from SQL go to {@link
 * WarmSidecar}, unless the property amaze.processes is true. Every other JVM starts from an archive
 * of loaded classes, which saves 40%.
 */
final class QuickJava {
  private static final String FOLDER = create();

  /** For the server and for the command. */
  static final Map<String, String> ENVIRONMENT = Map.of("JAVA_HOME", FOLDER);

  /** The java program that always starts a JVM. */
  static final String PROCESS = FOLDER + "/bin/java-process";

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
    if (!Boolean.getBoolean("amaze.processes")) {
      WarmSidecar.listen(Path.of(folder, "socket"));
      // Only the server's user may connect, and under root that is nobody.
      run("sh", "-ec", "chmod 600 $0; [ $(id -u) != 0 ] || chown nobody $0", folder + "/socket");
    }
    return folder;
  }

  private static String run(String... command) {
    return Outcome.of(List.of(command), Map.of(), "").text();
  }
}
