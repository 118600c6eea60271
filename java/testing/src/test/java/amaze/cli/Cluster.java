package amaze.cli;

import amaze.cli.connect.ConnectedSocketFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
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

  private final Machine machine;

  Cluster(String... settings) {
    machine =
        IMAGE.isEmpty()
            ? new LocalMachine(List.of(settings))
            : new ContainerMachine(IMAGE, List.of(settings));
  }

  /** The cluster of every test that does not need special settings. */
  static synchronized Cluster shared() {
    if (shared == null) {
      shared = new Cluster("autovacuum=off", "max_parallel_workers_per_gather=0");
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  Machine machine() {
    return machine;
  }

  String log() {
    return machine.log();
  }

  /** The output of a script that runs beside the server, and must succeed. */
  String shell(String script) {
    return machine.shell(script, "").text();
  }

  /** Writes a file in the data directory that only the server may read, and gives its path. */
  String write(String name, String content) {
    String file = "\"$PGDATA/" + name + "\"";
    return machine.shell("umask 077; cat >" + file + "; echo " + file, content).text();
  }

  /** Puts a line at the top of pg_hba.conf, and waits until the server has read it. */
  void allow(String rule) {
    write("pg_hba.conf", rule + "\n" + shell("cat \"$PGDATA/pg_hba.conf\"") + "\n");
    shell("pg_ctl reload; sleep 0.2");
  }

  Connection connect(String database, String user) throws SQLException {
    String host = machine.environment().get("PGHOST");
    String port = machine.environment().get("PGPORT");
    Properties properties = new Properties();
    properties.setProperty("user", user);
    if (host.startsWith("/")) {
      properties.setProperty("socketFactory", ConnectedSocketFactory.class.getName());
      properties.setProperty("socketFactoryArg", host + "/.s.PGSQL." + port);
      host = "localhost";
    }
    properties.setProperty("sslmode", "disable");
    // As psql sends them, so that pg_stat_statements has literals to erase.
    properties.setProperty("preferQueryMode", "simple");
    return DriverManager.getConnection(
        "jdbc:postgresql://" + host + ":" + port + "/" + database, properties);
  }

  /** Runs the amaze command on this machine, by default as the superuser in this database. */
  Outcome amaze(String database, String... arguments) {
    Map<String, String> environment = new HashMap<>(machine.environment());
    environment.put("PGDATABASE", database);
    if (IMAGE.isEmpty()) {
      environment.putAll(QuickJava.ENVIRONMENT);
    }
    return Outcome.of(
        Stream.concat(Stream.of(ROOT + "/scripts/amaze"), Stream.of(arguments)).toList(),
        environment,
        "");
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
    return machine.shell("test -e /proc/" + pid, "").exitCode() == 0;
  }

  @Override
  public void close() {
    machine.close();
  }
}
