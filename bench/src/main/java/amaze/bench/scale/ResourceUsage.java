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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What one run of the command took, in a heap of 512 MB. Memory is read from Linux's /proc.
 *
 * @param jvmMegabytes the most that was resident
 * @param sessionMegabytes the most that its server processes had together, without shared memory
 */
record ResourceUsage(
    long creates,
    long drops,
    int plannerCalls,
    double seconds,
    double jvmSeconds,
    double jvmMegabytes,
    double sessionMegabytes) {
  static final List<String> RECOMMEND = List.of("recommend", "--budget=20%");

  /** The counters have just been reset, and no job is missing from the workload. */
  static final List<String> REDESIGN = List.of("redesign", "--options={\"min_age\": \"1ms\"}");

  static ProcessBuilder command(Target target, Path folder, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(SourceTree.file("scripts/amaze").toString()));
    command.addAll(arguments);
    command.addAll(List.of("--format=sql", "--statistics", target.connection()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("advisor.out").toFile())
            .redirectError(folder.resolve("advisor.err").toFile());
    target.confine(builder).environment().put("AMAZE_JAVA_OPTIONS", "-Xmx512m");
    return builder;
  }

  static ResourceUsage of(Target target, Path folder, List<String> arguments) throws IOException {
    double jvm = 0;
    Duration cpu = Duration.ZERO;
    double sessions = 0;
    Deadline clock = Deadline.after(Duration.ZERO);
    Process process = command(target, folder, arguments).start();
    try (Client watcher = target.connect()) {
      while (!process.waitFor(200, TimeUnit.MILLISECONDS)) {
        cpu = process.info().totalCpuDuration().orElse(cpu);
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
    List<String> script = Files.readAllLines(folder.resolve("advisor.out"));
    return new ResourceUsage(
        script.stream().filter(line -> line.startsWith("CREATE INDEX")).count(),
        script.stream().filter(line -> line.startsWith("DROP INDEX")).count(),
        messages.statistics().orElseThrow().path("planner_calls").asInt(),
        seconds,
        cpu.toMillis() / 1e3,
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
