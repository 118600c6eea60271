package amaze.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A pgbench that runs until it is closed. A transaction that waits a second for a lock fails. */
final class Pgbench implements AutoCloseable {
  private final Path output = Files.createTempFile("pgbench", ".out");
  private final Path script = Files.createTempFile("pgbench", ".sql");
  private final Process process;

  /** It runs its own kind of transaction, and this one. */
  Pgbench(Cluster cluster, String database, String transaction) throws IOException {
    Files.writeString(script, transaction);
    ProcessBuilder builder =
        new ProcessBuilder(
                cluster.shell("command -v pgbench"),
                "-n",
                "-T",
                "86400",
                "-P",
                "1",
                "-c",
                "2",
                "-R",
                "40",
                "-b",
                "tpcb-like@9",
                "-f",
                script.toString(),
                database)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().putAll(cluster.environment());
    builder.environment().put("PGOPTIONS", "-c lock_timeout=1s");
    process = builder.start();
  }

  /** All that it has said beside its progress, and any progress that counts a failure. */
  List<String> complaints() throws IOException {
    return Files.readAllLines(output).stream()
        .filter(
            line ->
                !line.startsWith("pgbench (")
                    && (!line.startsWith("progress") || line.matches(".* [1-9]\\d* failed.*")))
        .toList();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** As of its last report, which comes each second. */
  long transactions() throws IOException {
    return Math.round(
        Pattern.compile("([\\d.]+) tps")
            .matcher(Files.readString(output))
            .results()
            .mapToDouble(found -> Double.parseDouble(found.group(1)))
            .sum());
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    Files.delete(output);
    Files.delete(script);
  }
}
