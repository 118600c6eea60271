package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.cli.connect.ConnectionSettings.Address;
import amaze.host.AmazeException;
import amaze.host.SqlState;
import amaze.text.Phrases;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.logging.LogManager;
import org.postgresql.Driver;

/** Opens the engine's connection with pgJDBC. */
public final class Connector {
  /** libpq's keywords that the driver has under some name. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "options", "options",
          "application_name", "ApplicationName",
          "connect_timeout", "connectTimeout",
          "channel_binding", "channelBinding",
          "gssencmode", "gssEncMode",
          "sslmode", "sslmode",
          "sslcert", "sslcert",
          "sslkey", "sslkey",
          "sslpassword", "sslpassword",
          "sslrootcert", "sslrootcert");

  private static final Map<String, String> SERVER_TYPES =
      Map.of(
          "read-write",
          "primary",
          "primary",
          "primary",
          "read-only",
          "secondary",
          "standby",
          "secondary");

  private static final Map<String, String> HINTS =
      Map.of(
          SqlState.TOO_MANY_CONNECTIONS,
              "amaze needs one connection of its own. Try again when one is free.",
          SqlState.UNDEFINED_DATABASE,
              "Name the database last, as in \"amaze check shop\", or set PGDATABASE.");

  private Connector() {}

  /** Tries each host in turn. The hint is for an error in which none lets amaze in. */
  public static Connection open(ConnectionSettings settings, String hint) {
    // The driver logs to standard error, with stack traces.
    LogManager.getLogManager().reset();
    List<String> refusals = new ArrayList<>();
    String state = SqlState.CANNOT_CONNECT;
    String advice = hint;
    for (Address address : settings.addresses()) {
      try {
        Connection connection =
            new Driver().connect(url(settings, address), properties(settings, address));
        if (connection != null) {
          return connection;
        }
        refusals.add(address + ": that is no valid host");
      } catch (SQLException failure) {
        AmazeException error = JdbcLink.translate(failure);
        state =
            error.is(SqlState.AUTHORIZATION_CLASS, SqlState.UNDEFINED_DATABASE)
                ? error.sqlState()
                : state;
        advice = HINTS.getOrDefault(error.sqlState(), advice);
        refusals.add(address + ": " + refusal(failure, error));
      }
    }
    throw new AmazeException(
        state,
        "amaze could not log in as "
            + Phrases.quoted(settings.user())
            + " at "
            + String.join("; ", refusals),
        advice);
  }

  private static String refusal(SQLException failure, AmazeException error) {
    if (failure.getCause() instanceof UnknownHostException) {
      return "no host has that name";
    }
    if (failure.getCause() instanceof IOException cause) {
      return String.valueOf(cause.getMessage());
    }
    return error.message().contains("empty string")
        ? "the server wants a password, and none was given"
        : error.message();
  }

  private static String url(ConnectionSettings settings, Address address) {
    String host =
        address.isSocket()
            ? "localhost"
            : address.host().contains(":") ? "[" + address.host() + "]" : address.host();
    return "jdbc:postgresql://"
        + host
        + ":"
        + address.port()
        + "/"
        + URLEncoder.encode(settings.database(), UTF_8);
  }

  private static Properties properties(ConnectionSettings settings, Address address) {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "amaze");
    properties.setProperty("user", settings.user());
    // Without one, the driver would look for it by rules of its own.
    properties.setProperty("password", settings.password(address).orElse(""));
    // A user's function could replace a named statement, since those survive a rollback.
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("assumeMinServerVersion", "10");
    PROPERTIES.forEach(
        (keyword, name) ->
            settings.get(keyword).ifPresent(value -> properties.setProperty(name, value)));
    settings
        .get("target_session_attrs")
        .map(SERVER_TYPES::get)
        .ifPresent(type -> properties.setProperty("targetServerType", type));
    if (address.isSocket()) {
      properties.setProperty("socketFactory", UnixSocketFactory.class.getName());
      properties.setProperty("socketFactoryArg", address.socket().toString());
      properties.setProperty("sslmode", "disable");
      properties.setProperty("gssEncMode", "disable");
    }
    return properties;
  }
}
