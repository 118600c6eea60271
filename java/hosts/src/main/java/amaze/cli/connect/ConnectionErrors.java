package amaze.cli.connect;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Why one attempt to connect has failed, in libpq's terms and not the driver's. */
final class ConnectionErrors {
  static final String DIRECT_HINT = "sslnegotiation=direct needs PostgreSQL 17 or later.";
  static final String CERTIFICATE_HINT =
      "Set sslcert and sslkey to a certificate from an authority in the server's ssl_ca_file.";

  private static final String WRONG_PASSWORD = "28P01";
  private static final String NO_PASSWORD = "the server wants a password, and none was given";
  private static final String TOO_SLOW = "the server did not answer in time";
  private static final String TOO_SLOW_HINT =
      "Check the host and the port, or raise connect_timeout.";

  private static final Map<String, String> HINTS =
      Map.of(
          SqlState.TOO_MANY_CONNECTIONS,
              "amaze needs one connection of its own. Try again when one is free.",
          SqlState.UNDEFINED_DATABASE,
              "Name the database last, as in \"amaze check shop\", or set PGDATABASE.");

  /** A message that holds the fragment gets this reason, unless it is null, and this hint. */
  private record Translation(String fragment, @Nullable String reason, @Nullable String hint) {}

  private static final List<Translation> TRANSLATIONS =
      List.of(
          new Translation("empty string", NO_PASSWORD, null),
          new Translation("attempt timed out", TOO_SLOW, TOO_SLOW_HINT),
          new Translation(
              "does not support ssl",
              "the server does not offer TLS",
              "Turn on ssl in the server, or use sslmode=prefer on a network that you trust."),
          new Translation(
              "requireauth",
              "the server's way of logging in is not one that require_auth allows",
              "Compare require_auth or PGREQUIREAUTH with the server's pg_hba.conf."),
          new Translation(
              "channel binding",
              null,
              "channel_binding=require needs TLS, and scram-sha-256 in pg_hba.conf."),
          new Translation(
              "gss enc",
              null,
              "amaze uses Kerberos only as Java is set up for it. TLS is easier: use sslmode=verify-full"
                  + " in place of gssencmode=require."),
          new Translation("valid client certificate", null, CERTIFICATE_HINT));

  private ConnectionErrors() {}

  static AmazeException of(String reason, @Nullable String hint) {
    return new AmazeException(SqlState.CANNOT_CONNECT, reason, hint);
  }

  /** The result has a hint only if there is a better one than how to name a server. */
  static AmazeException explain(
      SQLException failure, ConnectionSettings settings, Address address) {
    // With sslmode=allow or prefer the driver reports the first of two tries, and the second is the
    // one that got as far as the password.
    for (Throwable second : failure.getSuppressed()) {
      if (second instanceof SQLException retry && !"28000".equals(retry.getSQLState())) {
        AmazeException later = explain(retry, settings, address);
        if (later.is(WRONG_PASSWORD) || later.message().equals(NO_PASSWORD)) {
          return later;
        }
      }
    }
    for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
      if (cause instanceof AmazeException own) {
        return own;
      }
    }
    if (failure.getCause() instanceof IOException cause) {
      return ofNetwork(cause, settings);
    }
    AmazeException error = JdbcLink.translate(failure);
    String state =
        error.is(SqlState.AUTHORIZATION_CLASS, SqlState.UNDEFINED_DATABASE)
            ? error.sqlState()
            : SqlState.CANNOT_CONNECT;
    if (error.is(WRONG_PASSWORD) && settings.password(address).isEmpty()) {
      return new AmazeException(state, NO_PASSWORD, null);
    }
    if (error.message().endsWith("no encryption")
        && settings.is("sslmode", "disable")
        && !address.isSocket()) {
      return new AmazeException(
          state,
          error.message(),
          "Try sslmode=require, or add a line for this client to pg_hba.conf.");
    }
    for (Translation translation : TRANSLATIONS) {
      if (error.message().toLowerCase(Locale.ROOT).contains(translation.fragment())) {
        return new AmazeException(
            state,
            translation.reason() == null ? error.message() : translation.reason(),
            translation.hint());
      }
    }
    return new AmazeException(state, error.message(), HINTS.get(error.sqlState()));
  }

  private static AmazeException ofNetwork(IOException cause, ConnectionSettings settings) {
    if (cause instanceof UnknownHostException) {
      return of("no host has that name", null);
    }
    if (cause instanceof SocketTimeoutException) {
      return of(TOO_SLOW, TOO_SLOW_HINT);
    }
    String reason = cause.getMessage() == null ? "the server hung up" : cause.getMessage();
    String directHint = settings.is("sslnegotiation", "direct") ? DIRECT_HINT : null;
    if (!(cause instanceof SSLException)) {
      return of(reason, directHint);
    }
    return of(
        "TLS failed: " + reason,
        reason.matches(".*alert: .*(certificate|unknown_ca).*")
            ? CERTIFICATE_HINT
            : directHint != null
                ? directHint
                : "The server's log says more. Compare ssl_min_protocol_version on both sides.");
  }
}
