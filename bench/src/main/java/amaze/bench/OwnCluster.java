package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The benchmark's cluster, which keeps its data between runs. It lies outside the work folder,
 * where the server's user may not reach, and a file there names it.
 */
public final class OwnCluster implements AutoCloseable {
  private static final long MOST_BUFFERS_MB = 6 * 1024;

  /** Those of the published comparisons, then those that keep statistics still and builds fast. */
  private static final List<String> SETTINGS =
      List.of(
          "work_mem=64MB",
          "random_page_cost=1.1",
          "max_parallel_workers_per_gather=0",
          "jit=off",
          "autovacuum=off",
          "pg_stat_statements.track=none",
          "pg_stat_statements.track_utility=off",
          "wal_level=minimal",
          "max_wal_senders=0");

  private final String home;
  private final List<String> settings;
  private final Thread onSignal;

  private OwnCluster(String home, List<String> settings) {
    this.settings = settings;
    this.home = home;
    onSignal = new Thread(() -> script(List.of("pause", home)));
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  public static OwnCluster start(Path folder, Path parent, Map<String, String> settings)
      throws IOException {
    Optional<String> kept = home(folder);
    String home = kept.orElseGet(() -> script(List.of("keep", parent.toAbsolutePath().toString())));
    if (kept.isEmpty()) {
      Files.writeString(folder.resolve("cluster"), home + "\n");
      Log.say("Made a cluster in %s. It stays there until --delete-cluster.", home);
    }
    List<String> all = new ArrayList<>(List.of("shared_buffers=" + buffers() + "MB"));
    all.addAll(SETTINGS);
    settings.forEach((name, value) -> all.add(name + "=" + value));
    OwnCluster cluster = new OwnCluster(home, all);
    cluster.restart(List.of());
    return cluster;
  }

  /** Restarts the server with the present build of amaze preloaded, or without it. */
  void preloadAmaze(boolean preload) {
    if (preload) {
      script(List.of("reinstall", home));
    }
    restart(preload ? List.of("shared_preload_libraries=pg_stat_statements,amaze") : List.of());
  }

  /** Restarts the server with the present build of the extension. */
  public void reinstall() {
    script(List.of("reinstall", home));
    restart(List.of());
  }

  private void restart(List<String> more) {
    script(Stream.of(List.of("resume", home), settings, more).flatMap(List::stream).toList());
  }

  public static void delete(Path folder) throws IOException {
    Optional<String> home = home(folder);
    home.ifPresent(path -> script(List.of("stop", path)));
    Files.deleteIfExists(folder.resolve("cluster"));
    Log.say(
        "%s",
        home.map(path -> "Deleted the cluster in " + path)
            .orElse("No cluster belongs to " + folder));
  }

  /** The output of a program that runs as the server's user, with its PG* variables. */
  public String enter(String... command) {
    return script(Stream.concat(Stream.of("enter", home), Stream.of(command)).toList());
  }

  Target database(String name) {
    String host = home.replace("\\", "\\\\").replace("'", "\\'");
    return new Target("host='" + host + "' port=5432 user=postgres dbname=" + name, true);
  }

  @Override
  public void close() {
    script(List.of("pause", home));
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException exiting) {
      // A signal came first, and the hook runs.
    }
  }

  private static Optional<String> home(Path folder) throws IOException {
    Path file = folder.resolve("cluster");
    return Optional.of(Files.exists(file) ? Files.readString(file).strip() : "")
        .filter(home -> !home.isEmpty() && Files.exists(Path.of(home)));
  }

  /** A quarter of the memory, rounded so that it is the same after a reboot. */
  private static long buffers() {
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return Math.min(MOST_BUFFERS_MB, 256 * Math.max(1, Math.round(memory / 0x1p30)));
  }

  private static String script(List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(SourceTree.file("scripts/cluster").toString()));
    command.addAll(arguments);
    try {
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String printed = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.waitFor() != 0) {
        throw new AmazeException(
            SqlState.INTERNAL,
            "scripts/cluster " + arguments.get(0) + " failed",
            "Its message is above.");
      }
      return printed;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException interrupted) {
      throw AmazeException.stopped();
    }
  }
}
