package amaze.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import amaze.cli.connect.ConnectedSocketFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** A real, throwaway PostgreSQL with amaze. The property amaze.image puts it in a container. */
final class Cluster implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("amaze.root"));
  static final String IMAGE = System.getProperty("amaze.image", "");

  /** Prints the id and the command line of each process below the postmaster. */
  private static final String DESCENDANTS =
      """
      below() {
        for child in $(grep -ls "^PPid:.$1\\$" /proc/[0-9]*/status | cut -d/ -f3); do
          echo "$child $(tr '\\0' ' ' </proc/$child/cmdline)"
          below "$child"
        done
      }
      below "$(head -n 1 "$PGDATA/postmaster.pid")"
      """;

  private static Cluster shared;

  private final String home;
  private final String port;

  Cluster(String... settings) {
    List<String> arguments = new ArrayList<>(List.of("start"));
    arguments.addAll(Repeatable.settings());
    arguments.addAll(List.of(settings));
    home = script(arguments, "").text();
    port =
        Stream.of(settings)
            .filter(setting -> setting.startsWith("port="))
            .map(setting -> setting.substring("port=".length()))
            .reduce("5432", (earlier, later) -> later);
  }

  private Cluster(Cluster beside, String port) {
    this.home = beside.home;
    this.port = port;
  }

  /** Another server in the same socket folder, for clients and the amaze command. */
  Cluster onPort(String other) {
    return new Cluster(this, other);
  }

  /** The cluster of every test that does not need special settings. */
  static synchronized Cluster shared() {
    if (shared == null) {
      // One eviction from pg_stat_statements would make amaze more careful in all later tests, and
      // the price of writes steps up with each checkpoint_timeout that the server has run for.
      shared =
          new Cluster(
              "autovacuum=off",
              "max_parallel_workers_per_gather=0",
              "pg_stat_statements.max=50000",
              "checkpoint_timeout=1d");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** Skips the test unless a server on this machine has this extension. */
  static void assumeExtension(String name) {
    try (Client any = new Client(shared(), "postgres", "postgres")) {
      String find = "SELECT FROM pg_available_extensions WHERE name = '" + name + "'";
      boolean installed = IMAGE.isEmpty() && !any.rows(find).isEmpty();
      if (!installed) {
        System.err.println("Skipped the tests with " + name + ", because it is not installed.");
      }
      assumeTrue(installed, name + " is not installed");
    }
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** The PG* variables that lead a client to the server. */
  Map<String, String> environment() {
    return Map.of("PGHOST", home, "PGPORT", port, "PGUSER", "postgres");
  }

  String log() {
    try {
      return new String(Files.readAllBytes(Path.of(home, "server.log")), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Runs a shell script beside the server, with its programs on PATH and PG* leading to it. */
  Outcome shell(String script, String input) {
    return script(List.of("enter", home, "sh", "-ec", script), input);
  }

  /** The output of a script that runs beside the server, and must succeed. */
  String shell(String script) {
    return shell(script, "").text();
  }

  /** Writes a file in the data directory that only the server may read, and gives its path. */
  String write(String name, String content) {
    String file = "\"$PGDATA/" + name + "\"";
    return shell("umask 077; cat >" + file + "; echo " + file, content).text();
  }

  /** Lets CREATE EXTENSION find one more script, such as that of an earlier release. */
  void addExtensionScript(String name, String content) {
    script(List.of("add_script", home, name), content).text();
  }

  /** Starts it afresh, with these settings on top of its first ones. */
  void restart(String... settings) {
    script(Stream.concat(Stream.of("resume", home), Stream.of(settings)).toList(), "").text();
  }

  /** Puts a line at the top of pg_hba.conf, and waits until the server has read it. */
  void allow(String rule) {
    write("pg_hba.conf", rule + "\n" + shell("cat \"$PGDATA/pg_hba.conf\"") + "\n");
    shell("pg_ctl reload; sleep 0.2");
  }

  /** As psql sends them, so that pg_stat_statements has literals to erase. */
  Connection connect(String database, String user) throws SQLException {
    return connect(database, user, "simple");
  }

  /** As a driver sends them: with bound values, and prepared once they repeat. */
  Connection connectWithBinding(String database, String user) throws SQLException {
    return connect(database, user, "extended");
  }

  private Connection connect(String database, String user, String protocol) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("socketFactory", ConnectedSocketFactory.class.getName());
    properties.setProperty("socketFactoryArg", home + "/.s.PGSQL." + port);
    properties.setProperty("sslmode", "disable");
    properties.setProperty("preferQueryMode", protocol);
    return DriverManager.getConnection(
        "jdbc:postgresql://localhost:" + port + "/" + database, properties);
  }

  /** Runs the amaze command on this machine, by default as the superuser in this database. */
  Outcome amaze(String database, String... arguments) {
    return onThisMachine(
        database,
        Stream.concat(Stream.of(ROOT + "/scripts/amaze"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** The same for any program. */
  Outcome onThisMachine(String database, String... command) {
    Map<String, String> environment = new HashMap<>(environment());
    environment.put("PGDATABASE", database);
    if (IMAGE.isEmpty()) {
      environment.putAll(QuickJava.ENVIRONMENT);
    }
    return Outcome.of(List.of(command), environment, "");
  }

  /** The ids of the server's processes whose command line holds this text. */
  List<String> processes(String text) {
    return shell(DESCENDANTS)
        .lines()
        .filter(line -> line.contains(text))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .toList();
  }

  boolean isAlive(String pid) {
    return shell("test -e /proc/" + pid, "").exitCode() == 0;
  }

  @Override
  public void close() {
    script(List.of("stop", home), "");
  }

  private static Outcome script(List<String> arguments, String input) {
    String script = ROOT + (IMAGE.isEmpty() ? "/scripts/cluster" : "/docker/cluster");
    return Outcome.of(
        Stream.concat(Stream.of(script), arguments.stream()).toList(),
        IMAGE.isEmpty() ? QuickJava.ENVIRONMENT : Map.of("AMAZE_IMAGE", IMAGE),
        input);
  }
}
