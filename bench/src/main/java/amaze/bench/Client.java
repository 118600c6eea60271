package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import amaze.cli.connect.JdbcLink;
import amaze.spi.AmazeException;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The benchmark's session. */
public final class Client implements AutoCloseable {
  /** Lost connections, locks, cancels and a full disk say nothing about the statement. */
  private static final Pattern ENDS_RUN =
      Pattern.compile("08...|40...|53[0-3]..|55P03|57...|58...");

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
          });

  private final Connection connection;
  private final JdbcLink link;

  Client(Connection connection) {
    this.connection = connection;
    this.link = new JdbcLink(connection);
    execute(
        "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET lock_timeout = '1min'");
    // A statement must not outlive a benchmark that was killed, nor count as the user's workload.
    for (String setting :
        List.of(
            "client_connection_check_interval = '1s'",
            "pg_stat_statements.track = 'none'",
            "amaze.sample_calls = off")) {
      execute("BEGIN");
      attempt("SET " + setting);
      execute("COMMIT");
    }
  }

  /** Throws a failure that is not the statement's own. */
  public static String reason(AmazeException failure) {
    if (ENDS_RUN.matcher(failure.sqlState()).matches()) {
      throw failure;
    }
    return failure.message();
  }

  /** Reads all of its rows, and drops them. */
  public void execute(String sql) {
    link.command(sql);
  }

  /** Cancels the statement once a condition holds, which is tested at intervals. */
  void executeUntil(String sql, Duration interval, BooleanSupplier condition) {
    until(
        () -> {
          execute(sql);
          return sql;
        },
        interval,
        condition);
  }

  /** The same for work that runs one statement. */
  public <T> T until(Supplier<T> work, Duration interval, BooleanSupplier condition) {
    AtomicBoolean running = new AtomicBoolean(true);
    Runnable test =
        () -> {
          // The lock keeps a cancel from reaching the next statement.
          synchronized (running) {
            if (running.get() && condition.getAsBoolean()) {
              running.set(false);
              cancel();
            }
          }
        };
    Future<?> tests =
        TIMER.scheduleWithFixedDelay(test, interval.toMillis(), interval.toMillis(), MILLISECONDS);
    try {
      return work.get();
    } finally {
      synchronized (running) {
        running.set(false);
      }
      tests.cancel(false);
    }
  }

  private void cancel() {
    try {
      connection.unwrap(PGConnection.class).cancelQuery();
    } catch (SQLException failure) {
      throw JdbcLink.translate(failure);
    }
  }

  public List<List<String>> rows(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result = statement.executeQuery(sql)) {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(requireNonNullElse(result.getString(i), ""));
          }
          rows.add(row);
        }
        return rows;
      }
    } catch (SQLException failure) {
      throw JdbcLink.translate(failure);
    }
  }

  public List<String> column(String sql) {
    return rows(sql).stream().map(row -> row.get(0)).toList();
  }

  /** Within a transaction, which goes on if the server refuses. */
  boolean attempt(String sql) {
    try {
      execute("SAVEPOINT attempt; " + sql + "; RELEASE attempt");
      return true;
    } catch (AmazeException refusal) {
      reason(refusal);
      execute("ROLLBACK TO attempt; RELEASE attempt");
      return false;
    }
  }

  /** Within a transaction, which keeps nothing of the work. */
  <T> T undone(Supplier<T> work) {
    execute("SAVEPOINT undone");
    try {
      return work.get();
    } finally {
      execute("ROLLBACK TO undone; RELEASE undone");
    }
  }

  Writer copy(String sql) {
    try {
      return new BufferedWriter(
          new OutputStreamWriter(
              new PGCopyOutputStream(connection.unwrap(PGConnection.class), sql), UTF_8),
          1 << 16);
    } catch (SQLException failure) {
      throw JdbcLink.translate(failure);
    }
  }

  @Override
  public void close() {
    link.close();
  }
}
