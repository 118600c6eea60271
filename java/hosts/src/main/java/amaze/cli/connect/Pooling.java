package amaze.cli.connect;

import amaze.db.Database;
import amaze.spi.AmazeException;
import amaze.text.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * Tells a pooler, which lends a server session to one client after another, from a connection that
 * has a session to itself.
 *
 * <p>A pooler makes up the process id that a server announces at login. But so does a proxy such as
 * Neon's, which pools nothing. So the server is asked whether the session began with this login.
 */
final class Pooling {
  /** For the difference in speed between two clocks. */
  private static final double SLACK_SECONDS = 0.005;

  private record Backend(long pid, double ageSeconds, boolean gotStartupPacket) {}

  private Pooling() {}

  /**
   * @param began the {@link System#nanoTime} before the connection was opened
   * @param another opens a second connection, or is null if that test has been made already
   */
  static boolean isPooled(Connection connection, long began, @Nullable Supplier<Connection> another)
      throws SQLException {
    Backend backend = backend(connection);
    if (backend.pid() == connection.unwrap(PGConnection.class).getBackendPID()) {
      return false;
    }
    double elapsed = Duration.ofNanos(System.nanoTime() - began).toMillis() / 1000.0;
    return !backend.gotStartupPacket()
        || backend.ageSeconds() > elapsed + SLACK_SECONDS
        || (another != null && isShared(connection, backend.pid(), another));
  }

  /** A pool that was empty has started the session just now, and gives it to the next client. */
  private static boolean isShared(Connection connection, long pid, Supplier<Connection> another)
      throws SQLException {
    long otherPid;
    try (Connection other = another.get()) {
      otherPid = backend(other).pid();
    } catch (AmazeException | SQLException refused) {
      // Advice is right in one transaction too, and a build would need the second connection.
      return true;
    }
    return otherPid == pid || backend(connection).pid() != pid;
  }

  private static Backend backend(Connection connection) throws SQLException {
    String sql =
        Resources.sql(Pooling.class, "backend.sql").replaceFirst(" ", " " + Database.MARK + " ");
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet row = statement.executeQuery()) {
      row.next();
      return new Backend(
          row.getLong("pid"), row.getDouble("age"), row.getBoolean("got_startup_packet"));
    }
  }
}
