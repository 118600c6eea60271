package amaze.cli.connect;

import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.text.Resources;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Tells a pooler, which gives a server session to one client after another, from a connection that
 * has a session to itself.
 *
 * <p>A pooler makes up the process id that a server announces at login. But so does a proxy such as
 * Neon's, which pools nothing. So the server is asked whether the session began with this login.
 */
final class Pooling {
  /** For the difference in speed between two clocks. */
  private static final double SLACK_SECONDS = 0.005;

  private Pooling() {}

  /**
   * @param began the {@link System#nanoTime} before the connection was opened
   * @param another opens a second connection, or is null if that test has been made already
   */
  static boolean isPooled(Connection connection, long began, @Nullable Supplier<Connection> another)
      throws SQLException {
    Row backend = backend(connection);
    long pid = backend.integer("pid");
    if (pid == connection.unwrap(PGConnection.class).getBackendPID()) {
      return false;
    }
    double elapsed = Duration.ofNanos(System.nanoTime() - began).toMillis() / 1000.0;
    return !backend.isTrue("got_startup_packet")
        || backend.number("age") > elapsed + SLACK_SECONDS
        || (another != null && isShared(connection, pid, another));
  }

  /** A pool that was empty has started the session just now, and gives it to the next client. */
  private static boolean isShared(Connection connection, long pid, Supplier<Connection> another) {
    long otherPid;
    try (Connection other = another.get()) {
      otherPid = backend(other).integer("pid");
    } catch (AmazeException | SQLException refused) {
      // Advice is right in one transaction too, and a build would need the second connection.
      return true;
    }
    return otherPid == pid || backend(connection).integer("pid") != pid;
  }

  private static Row backend(Connection connection) {
    return new JdbcLink(connection).row(Resources.sql(Pooling.class, "backend.sql"));
  }
}
