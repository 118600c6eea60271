package amaze.cli.mcp;

import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** One call of a tool while it runs: its messages, its progress, and the way to cancel it. */
public final class ToolCall implements EventListener {
  private static final long BETWEEN_REPORTS_NANOS = 500_000_000;
  private static final long BETWEEN_CANCELS_MILLIS = 500;

  /** After these, a server that does not answer loses its connections. */
  private static final int MOST_CANCELS = 10;

  private final ObjIntConsumer<String> reporter;
  private final List<Connection> connections = new CopyOnWriteArrayList<>();
  private final List<ObjectNode> messages = new CopyOnWriteArrayList<>();
  private List<ObjectNode> statements = List.of();
  private volatile boolean canceled;
  private volatile boolean ended;
  private String reportedPhase = "";
  private long reportedAt;
  private int reports;

  /** The reporter gets each progress message with a number that only grows. */
  ToolCall(ObjIntConsumer<String> reporter) {
    this.reporter = reporter;
  }

  /** Takes note of a connection, whose statement a cancel must reach. */
  public Connection opened(Connection connection) {
    connections.add(connection);
    if (canceled) {
      signal(true);
    }
    return connection;
  }

  @Override
  public synchronized void progress(String phase, int done, int total) {
    if (canceled) {
      throw new AmazeException(SqlState.CANCELED, "the call was canceled", null);
    }
    if (!phase.equals(reportedPhase) || System.nanoTime() - reportedAt >= BETWEEN_REPORTS_NANOS) {
      reportedPhase = phase;
      reportedAt = System.nanoTime();
      reporter.accept(total > 0 ? phase + ", " + done + " of " + total : phase, ++reports);
    }
  }

  @Override
  public void notice(String message, @Nullable String hint) {
    add("notice", message, hint);
  }

  @Override
  public void warning(String message, @Nullable String hint) {
    add("warning", message, hint);
  }

  @Override
  public void statements(List<ObjectNode> rows) {
    statements = rows;
  }

  List<ObjectNode> statements() {
    return statements;
  }

  List<ObjectNode> messages() {
    return messages;
  }

  void end() {
    ended = true;
  }

  /** Returns at once. */
  void cancel() {
    canceled = true;
    cancelAfter(0);
  }

  /** The server ignores a cancel that comes between two statements, so it is repeated. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private void cancelAfter(int earlier) {
    CompletableFuture.runAsync(
        () -> {
          if (!ended && earlier <= MOST_CANCELS) {
            cancelAfter(earlier + 1);
            signal(earlier == MOST_CANCELS);
          }
        },
        CompletableFuture.delayedExecutor(
            earlier == 0 ? 0 : BETWEEN_CANCELS_MILLIS, TimeUnit.MILLISECONDS));
  }

  private void signal(boolean abort) {
    for (Connection connection : connections) {
      try {
        if (abort) {
          connection.abort(Runnable::run);
        } else {
          connection.unwrap(PGConnection.class).cancelQuery();
        }
      } catch (SQLException closed) {
        // It runs no statement any more.
      }
    }
  }

  private void add(String level, String message, @Nullable String hint) {
    messages.add(Json.object().put("level", level).put("message", message).put("hint", hint));
  }
}
