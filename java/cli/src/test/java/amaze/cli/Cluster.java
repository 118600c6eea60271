package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;

import amaze.cli.connect.UnixSocketFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A real, throwaway PostgreSQL with amaze as it was just built. */
final class Cluster implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("amaze.root"));

  private static Cluster shared;

  private final Path home;

  /** What a program printed, and how it ended. */
  record Outcome(int exitCode, String out, String err) {}

  Cluster(String... settings) {
    List<String> command = new ArrayList<>(List.of(ROOT + "/scripts/cluster", "start"));
    command.addAll(List.of(settings));
    Outcome started = run(command, Map.of(), "");
    assertThat(started.exitCode()).as(started.err()).isZero();
    home = Path.of(started.out().strip());
  }

  /** The cluster of every test that does not need special settings. */
  static synchronized Cluster shared() {
    if (shared == null) {
      shared = new Cluster("autovacuum=off", "max_parallel_workers_per_gather=0");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  Path home() {
    return home;
  }

  String log() throws IOException {
    return Files.readString(home.resolve("server.log"));
  }

  Connection connect(String database, String user) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("socketFactory", UnixSocketFactory.class.getName());
    properties.setProperty("socketFactoryArg", home + "/.s.PGSQL.5432");
    properties.setProperty("sslmode", "disable");
    // As psql sends them, so that pg_stat_statements has literals to erase.
    properties.setProperty("preferQueryMode", "simple");
    return DriverManager.getConnection("jdbc:postgresql://localhost/" + database, properties);
  }

  /** The workers and sidecars of this cluster that exist now. */
  List<ProcessHandle> amazeProcesses() throws IOException {
    long postmaster =
        Long.parseLong(Files.readAllLines(home.resolve("data/postmaster.pid")).get(0));
    return ProcessHandle.of(postmaster)
        .orElseThrow()
        .descendants()
        .filter(process -> commandLine(process).matches("(?s).*(amaze worker|sidecar.Sidecar).*"))
        .toList();
  }

  static String commandLine(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline"));
    } catch (IOException gone) {
      return "";
    }
  }

  /** Runs a program with no PG* variables but these. */
  static Outcome run(List<String> command, Map<String, String> environment, String input) {
    try {
      Path in = Files.writeString(Files.createTempFile("amaze", ".in"), input);
      Path out = Files.createTempFile("amaze", ".out");
      Path err = Files.createTempFile("amaze", ".err");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().keySet().removeIf(name -> name.matches("PG[A-Z].*"));
      builder.environment().putAll(environment);
      int exitCode = builder.start().waitFor();
      Outcome outcome = new Outcome(exitCode, Files.readString(out), Files.readString(err));
      for (Path file : List.of(in, out, err)) {
        Files.delete(file);
      }
      return outcome;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public void close() {
    run(List.of(ROOT + "/scripts/cluster", "stop", home.toString()), Map.of(), "");
  }
}
