package amaze.cli.connect;

import amaze.db.Row;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.text.Phrases;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.logging.LogManager;
import org.postgresql.Driver;

/** Opens the engine's connection with pgJDBC. */
public final class Connector {
  private static final String ROLE_OF_SERVER =
      "SELECT pg_catalog.pg_is_in_recovery() AS standby, pg_catalog.current_setting('transaction_read_only')::boolean AS read_only";

  private Connector() {}

  /** Tries each host in turn. The hint is for an error that has no better one. */
  public static Connection open(
      ConnectionSettings settings, String hint, Consumer<AmazeException> warn) {
    try {
      return tryEachHost(settings, hint);
    } finally {
      settings.warnings().forEach(warn);
    }
  }

  private static Connection tryEachHost(ConnectionSettings settings, String hint) {
    // The driver logs to standard error, with stack traces.
    LogManager.getLogManager().reset();
    Set<String> failures = new LinkedHashSet<>();
    String state = SqlState.CANNOT_CONNECT;
    String bestHint = hint;
    String target = settings.get("target_session_attrs").orElse("any");
    for (String wanted :
        target.equals("prefer-standby") ? List.of("standby", "any") : List.of(target)) {
      for (Address named : settings.addresses()) {
        for (Address address : named.resolved()) {
          try {
            return connect(settings, address, wanted);
          } catch (AmazeException failure) {
            if (failure.is(SqlState.INVALID_PARAMETER)) {
              throw failure;
            }
            failures.add(address + ": " + failure.message());
            bestHint = failure.hint().orElse(bestHint);
            if (failure.is(SqlState.AUTHORIZATION_CLASS, SqlState.UNDEFINED_DATABASE)) {
              // The host has answered, and would say the same at its other addresses.
              state = failure.sqlState();
              break;
            }
          }
        }
      }
    }
    throw new AmazeException(
        state,
        "amaze could not log in as "
            + Phrases.quoted(settings.user())
            + " at "
            + String.join("; ", failures),
        bestHint);
  }

  private static Connection connect(ConnectionSettings settings, Address address, String wanted) {
    Properties properties = DriverProperties.of(settings, address);
    Tls tls = new Tls(settings, address);
    TlsSocketFactory.register(tls, properties);
    try {
      Connection connection =
          new Driver().connect(DriverProperties.url(settings, address), properties);
      if (connection == null) {
        throw ConnectionErrors.of("that is no valid host", null);
      }
      try {
        if (settings.is("sslcertmode", "require") && !tls.hasShownCertificate()) {
          throw ConnectionErrors.of(
              "the server took no client certificate, and sslcertmode is require",
              ConnectionErrors.CERTIFICATE_HINT);
        }
        if (!wanted.equals("any")) {
          requireRole(connection, wanted);
        }
        return connection;
      } catch (AmazeException unsuitable) {
        connection.close();
        throw unsuitable;
      }
    } catch (SQLException failure) {
      throw ConnectionErrors.explain(failure, settings, address);
    } finally {
      TlsSocketFactory.unregister(tls);
    }
  }

  /** The driver's own test takes a primary that is read-only for a standby. */
  private static void requireRole(Connection connection, String wanted) {
    Row server = new JdbcLink(connection).row(ROLE_OF_SERVER);
    String role = server.isTrue("standby") ? "standby" : "primary";
    String access = server.isTrue("read_only") ? "read-only" : "read-write";
    if (!wanted.equals(role) && !wanted.equals(access)) {
      throw ConnectionErrors.of(
          "the server is a "
              + access
              + " "
              + role
              + ", and target_session_attrs asks for "
              + wanted,
          "Name another host, or change target_session_attrs.");
    }
  }
}
