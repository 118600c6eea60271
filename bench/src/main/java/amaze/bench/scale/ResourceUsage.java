package amaze.bench.scale;

import amaze.bench.Client;
import amaze.bench.Messages;
import amaze.bench.SourceTree;
import amaze.bench.Target;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * What one run of the command took, in a heap of 512 MB. Memory is read from Linux's /proc.
 *
 * @param jvmMegabytes the most that was resident
 * @param sessionMegabytes the most that its server processes had together, without shared memory
 */
record ResourceUsage(
    int indexes, int plannerCalls, double seconds, double jvmMegabytes, double sessionMegabytes) {
  static ProcessBuilder command(Target target, Path folder) {
    ProcessBuilder builder =
        new ProcessBuilder(
                SourceTree.file("scripts/amaze").toString(),
                "recommend",
                "--budget=20%",
                "--format=sql",
                "--statistics",
                target.connection())
            .redirectOutput(folder.resolve("advisor.out").toFile())
            .redirectError(folder.resolve("advisor.err").toFile());
    target.confine(builder).environment().put("AMAZE_JAVA_OPTIONS", "-Xmx512m");
    return builder;
  }

  static ResourceUsage ofAdvice(Target target, Path folder) throws IOException {
    double jvm = 0;
    double sessions = 0;
    Deadline clock = Deadline.after(Duration.ZERO);
    Process process = command(target, folder).start();
    try (Client watcher = target.connect()) {
      while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        jvm = Math.max(jvm, megabytes(Long.toString(process.pid()), "VmHWM"));
        sessions =
            Math.max(
                sessions,
                watcher
                    .column("SELECT pid FROM pg_stat_activity WHERE application_name = 'amaze'")
                    .stream()
                    .mapToDouble(pid -> megabytes(pid, "RssAnon"))
                    .sum());
      }
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    } finally {
      process.destroy();
    }
    double seconds = clock.elapsed().toMillis() / 1e3;
    Messages messages = new Messages(Files.readAllLines(folder.resolve("advisor.err")));
    if (process.exitValue() != 0 || messages.wasCutShort()) {
      throw new AmazeException(
          SqlState.INTERNAL, "amaze gave no full answer:\n" + messages.text(), null);
    }
    return new ResourceUsage(
        Files.readAllLines(folder.resolve("advisor.out")).size(),
        messages.statistics().orElseThrow().path("planner_calls").asInt(),
        seconds,
        jvm,
        sessions);
  }

  private static double megabytes(String pid, String field) {
    try {
      return Files.readAllLines(Path.of("/proc", pid, "status")).stream()
          .filter(line -> line.startsWith(field))
          .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
