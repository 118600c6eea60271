package amaze.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/** One session in one database, as a DBA or an application has it. */
final class Client implements AutoCloseable {
  /** A table with a key, two columns worth indexing, a skewed one and a wide one. */
  static final String ORDERS =
      """
      CREATE TABLE orders (id int PRIMARY KEY, customer_id int NOT NULL, shop_id int NOT NULL,
                           placed date NOT NULL, status text NOT NULL, note text);
      INSERT INTO orders
      SELECT g, g % 4999, g % 211, date '2020-01-01' + g % 1499,
             CASE WHEN g % 1000 = 0 THEN 'held' ELSE 'shipped' END, repeat('n', 60)
      FROM generate_series(1, 50000) g;
      ANALYZE orders
      """;

  /** What an index gets on a table that was only loaded, as most tables of the tests are. */
  static final String FULL_PAGES = " WITH (fillfactor = 100)";

  private static final AtomicInteger DATABASES = new AtomicInteger();

  private final Cluster cluster;
  private final String database;
  private Connection connection;
  private final List<String> messages = new ArrayList<>();
  private volatile Statement running;

  Client(Cluster cluster, String database, String user) {
    this.cluster = cluster;
    this.database = database;
    connect(user);
  }

  private void connect(String user) {
    try {
      connection = cluster.connect(database, user);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** A superuser in a new, empty database. */
  static Client ofEmptyDatabase(Cluster cluster) {
    String name = "test_" + DATABASES.incrementAndGet();
    try (Client admin = new Client(cluster, "postgres", "postgres")) {
      admin.run("CREATE DATABASE " + name);
    }
    return new Client(cluster, name, "postgres");
  }

  /** A superuser in a new database with amaze, after these statements and with no workload yet. */
  static Client withAmaze(String... setup) {
    return withAmaze(Cluster.shared(), setup);
  }

  static Client withAmaze(Cluster cluster, String... setup) {
    Client client = ofEmptyDatabase(cluster);
    client.createExtension();
    client.run(setup);
    client.resetStatistics();
    return client;
  }

  /** The same, where no session holds back its counts of scans and writes. */
  static Client withPromptCounters(String... setup) {
    Client client = withAmaze();
    client.run(
        "ALTER DATABASE " + client.database + " SET " + Repeatable.FLUSH_COUNTERS,
        "SET " + Repeatable.FLUSH_COUNTERS);
    client.run(setup);
    client.resetStatistics();
    return client;
  }

  /** Installs amaze, on the host of this round. */
  void createExtension() {
    run("CREATE EXTENSION amaze CASCADE");
    if (Host.IS_PLJAVA) {
      run("SELECT amaze_pljava_setup()", "ALTER DATABASE " + database + " SET amaze.host = pljava");
      // Unlike a SET, the database's setting survives RESET ALL, but only in a new session.
      close();
      connect("postgres");
    }
  }

  /**
   * Gives each of this superuser's calls a JVM of its own, with the real heap, which a test can
   * end.
   */
  Client useSidecarProcess() {
    if (Cluster.IMAGE.isEmpty()) {
      run("SET amaze.java = '" + QuickJava.PROCESS + "'");
    }
    return this;
  }

  int serverVersion() {
    return Integer.parseInt(value("SHOW server_version_num")) / 10000;
  }

  Client as(String user) {
    return new Client(cluster, database, user);
  }

  String database() {
    return database;
  }

  void resetStatistics() {
    run(
        "SELECT public.pg_stat_statements_reset(0, oid, 0) FROM pg_database WHERE datname = current_database()");
  }

  /** Reports this session's scans and writes, which it would hold back for up to ten seconds. */
  void flushCounters() {
    if (serverVersion() >= 15) {
      run("DO 'BEGIN PERFORM pg_catalog.pg_stat_force_next_flush(); END'");
    } else {
      // The session reports twice a second, and the collector needs a moment too.
      run("DO 'BEGIN PERFORM pg_sleep(0.6); END'", "DO 'BEGIN PERFORM pg_sleep(0.2); END'");
    }
  }

  void run(String... statements) {
    for (String sql : statements) {
      rows(sql);
    }
  }

  /** Runs a statement several times, with another number in place of %d each time. */
  void repeat(int times, String template) {
    for (int i = 1; i <= times; i++) {
      run(template.replace("%d", Integer.toString(i * 7)));
    }
  }

  List<Map<String, String>> rows(String sql) {
    try {
      return execute(sql);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure.getMessage(), failure);
    }
  }

  /** The first column of each row. */
  List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.values().iterator().next()).toList();
  }

  String value(String sql) {
    return column(sql).get(0);
  }

  /** What each advised index is on, as in "public.orders (customer_id)", without its fillfactor. */
  List<String> advice(String arguments) {
    return column("SELECT ddl FROM amaze_recommend(" + arguments + ")").stream()
        .map(ddl -> ddl.replaceFirst(".*? ON (.*);", "$1").replace(FULL_PAGES, ""))
        .toList();
  }

  /**
   * The error of a statement that must fail. Every one of amaze's has a hint and no stack trace.
   */
  ServerErrorMessage error(String sql) {
    PSQLException failure = catchThrowableOfType(PSQLException.class, () -> execute(sql));
    assertThat((Throwable) failure).as("the error of " + sql).isNotNull();
    assertThat(failure.getMessage()).doesNotContain("\tat ", "unexpectedly");
    return failure.getServerErrorMessage();
  }

  /** The notices and warnings of the last statement, without those that only report progress. */
  List<String> messages() {
    return messages.stream().filter(message -> !message.startsWith("NOTICE: amaze is ")).toList();
  }

  List<String> allMessages() {
    return List.copyOf(messages);
  }

  void cancel() throws SQLException {
    running.cancel();
  }

  private List<Map<String, String>> execute(String sql) throws SQLException {
    // A verdict needs the session's scans.
    if (sql.matches("CALL amaze_(tune|verify)\\(.*") && serverVersion() >= 15) {
      flushCounters();
    }
    messages.clear();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      running = statement;
      List<Map<String, String>> rows = new ArrayList<>();
      ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
      while (result != null && result.next()) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.put(result.getMetaData().getColumnLabel(i), result.getString(i));
        }
        rows.add(row);
      }
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        ServerErrorMessage message = ((PSQLWarning) next).getServerErrorMessage();
        messages.add(
            message.getSeverity()
                + ": "
                + message.getMessage()
                + (message.getHint() == null ? "" : " HINT: " + message.getHint()));
      }
      return rows;
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyEnded) {
      // Some tests end a session from the server's side.
    }
  }
}
