package amaze.cli.connect;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** libpq's connection keywords, as of PostgreSQL 18: their variables and their values. */
final class Keywords {
  static final List<String> TLS_VERSIONS = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");

  private static final List<String> USED =
      List.of(
          ("application_name channel_binding connect_timeout dbname gssencmode host hostaddr keepalives"
                  + " krbsrvname min_protocol_version options passfile password port require_auth"
                  + " requirepeer service ssl_max_protocol_version ssl_min_protocol_version sslcert"
                  + " sslcertmode sslcrl sslcrldir sslkey sslmode sslnegotiation sslpassword sslrootcert"
                  + " sslsni target_session_attrs user")
              .split(" "));

  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "channel_binding", List.of("disable", "prefer", "require"),
          "min_protocol_version", List.of("3.0"),
          "gssencmode", List.of("disable", "allow", "prefer", "require"),
          "sslmode", List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
          "sslnegotiation", List.of("postgres", "direct"),
          "sslcertmode", List.of("disable", "allow", "require"),
          "ssl_min_protocol_version", TLS_VERSIONS,
          "ssl_max_protocol_version", TLS_VERSIONS,
          "target_session_attrs",
              List.of("any", "read-write", "read-only", "primary", "standby", "prefer-standby"));

  /** Keywords that make no difference to amaze. One that guards a connection is never ignored. */
  private static final Pattern IGNORED =
      Pattern.compile(
          "keepalives\\w+|tcp_user_timeout|client_encoding|fallback_application_name|sslcompression"
              + "|load_balance_hosts|max_protocol_version|gsslib|gssdelegation|sslkeylogfile");

  private Keywords() {}

  static Map<String, String> ofEnvironment(Map<String, String> environment) {
    Map<String, String> values = new HashMap<>();
    USED.forEach(keyword -> values.put(keyword, environment.getOrDefault(variable(keyword), "")));
    values.values().removeIf(String::isEmpty);
    if (environment.getOrDefault("PGREQUIRESSL", "").startsWith("1")) {
      values.putIfAbsent("sslmode", "require");
    }
    return values;
  }

  /** The environment variable that stands in for a keyword. It is empty where libpq has none. */
  private static String variable(String keyword) {
    return switch (keyword) {
      case "dbname" -> "PGDATABASE";
      case "application_name" -> "PGAPPNAME";
      case "connect_timeout" -> "PGCONNECT_TIMEOUT";
      case "keepalives", "sslpassword" -> "";
      default -> "PG" + keyword.replace("_", "").toUpperCase(Locale.ROOT);
    };
  }

  static void requireKnown(String keyword) {
    if (!USED.contains(keyword) && !IGNORED.matcher(keyword).matches()) {
      throw AmazeException.invalid(
          "amaze does not know the connection keyword " + Phrases.quoted(keyword),
          "It knows " + String.join(", ", USED) + ".");
    }
  }

  static boolean isChoice(String keyword) {
    return CHOICES.containsKey(keyword);
  }

  /** The value as libpq spells it, if the keyword takes one of a few. */
  static String checked(String keyword, String value) {
    List<String> choices = CHOICES.getOrDefault(keyword, List.of(value));
    return choices.stream()
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> invalid(keyword, value, "amaze takes " + String.join(", ", choices)));
  }

  static AmazeException invalid(String keyword, String value, String remedy) {
    return AmazeException.invalid(
        "invalid " + keyword + " " + Phrases.quoted(value),
        remedy + ". It comes from the connection, its service or " + variable(keyword) + ".");
  }
}
