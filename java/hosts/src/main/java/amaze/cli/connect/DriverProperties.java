package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.Properties;

/** libpq's keywords in pgJDBC's terms, apart from those of {@link Tls}. */
final class DriverProperties {
  /** The keywords that the driver has under some name. */
  private static final Map<String, String> NAMES =
      Map.of(
          "options", "options",
          "application_name", "ApplicationName",
          "channel_binding", "channelBinding",
          "gssencmode", "gssEncMode",
          "krbsrvname", "kerberosServerName",
          "sslnegotiation", "sslNegotiation",
          "requirepeer", "requirepeer");

  private static final long LONGEST_TIMEOUT_SECONDS = Integer.MAX_VALUE / 1000;

  private DriverProperties() {}

  static String url(ConnectionSettings settings, Address address) {
    String host =
        address.isSocket()
            ? "localhost"
            : address.host().contains(":") ? "[" + address.host() + "]" : address.host();
    if (!host.matches("[^/?,]+")) {
      throw ConnectionErrors.of("that is no valid host", null);
    }
    return "jdbc:postgresql://"
        + host
        + ":"
        + address.port()
        + "/"
        + URLEncoder.encode(settings.database(), UTF_8);
  }

  static Properties of(ConnectionSettings settings, Address address) {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "amaze");
    properties.setProperty("user", settings.user());
    // Without one, the driver would look for it by rules of its own.
    properties.setProperty("password", settings.password(address).orElse(""));
    // A user's function could replace a named statement, since those survive a rollback.
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("assumeMinServerVersion", "10");
    // The driver would go on in plain text if a server took five seconds to offer TLS.
    properties.setProperty("sslResponseTimeout", "0");
    properties.setProperty("tcpKeepAlive", Boolean.toString(!settings.is("keepalives", "0")));
    NAMES.forEach(
        (keyword, name) ->
            settings.get(keyword).ifPresent(value -> properties.setProperty(name, value)));
    settings
        .get("require_auth")
        .map(AuthenticationMethods::allowedBy)
        .ifPresent(methods -> properties.setProperty("requireAuth", String.join(",", methods)));
    settings
        .get("connect_timeout")
        .map(DriverProperties::seconds)
        .ifPresent(
            seconds -> {
              properties.setProperty("connectTimeout", seconds);
              properties.setProperty("loginTimeout", seconds);
            });
    if (settings.is("gssencmode", "require")
        && (address.isSocket() || settings.is("sslnegotiation", "direct"))) {
      throw ConnectionErrors.of(
          "gssencmode=require cannot be met over a socket, or with sslnegotiation=direct",
          "Change gssencmode or PGGSSENCMODE, or name a host.");
    }
    if (address.isSocket()) {
      properties.setProperty("socketFactory", ConnectedSocketFactory.class.getName());
      properties.setProperty("socketFactoryArg", address.socket().toString());
      properties.setProperty("gssEncMode", "disable");
    } else if (!address.ip().isEmpty()) {
      properties.setProperty("socketFactory", ConnectedSocketFactory.class.getName());
      properties.setProperty("socketFactoryArg", address.ip());
    }
    return properties;
  }

  /** As in libpq, zero or less is no limit. */
  private static String seconds(String text) {
    if (!text.strip().matches("[-+]?\\d{1,10}")) {
      throw Keywords.invalid("connect_timeout", text, "Give whole seconds, or 0 for no limit");
    }
    return Long.toString(
        Math.max(0, Math.min(Long.parseLong(text.strip()), LONGEST_TIMEOUT_SECONDS)));
  }
}
