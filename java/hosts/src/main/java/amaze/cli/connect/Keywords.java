package amaze.cli.connect;

import static java.util.Map.entry;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** libpq's connection keywords, as of PostgreSQL 18: their variables and their values. */
final class Keywords {
  static final List<String> TLS_VERSIONS = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");

  /** Each keyword that is used, and the variable that stands in for it. */
  private static final Map<String, String> VARIABLES =
      Map.ofEntries(
          entry("host", "PGHOST"),
          entry("hostaddr", "PGHOSTADDR"),
          entry("port", "PGPORT"),
          entry("dbname", "PGDATABASE"),
          entry("user", "PGUSER"),
          entry("password", "PGPASSWORD"),
          entry("passfile", "PGPASSFILE"),
          entry("service", "PGSERVICE"),
          entry("options", "PGOPTIONS"),
          entry("application_name", "PGAPPNAME"),
          entry("connect_timeout", "PGCONNECT_TIMEOUT"),
          entry("keepalives", ""),
          entry("channel_binding", "PGCHANNELBINDING"),
          entry("require_auth", "PGREQUIREAUTH"),
          entry("requirepeer", "PGREQUIREPEER"),
          entry("min_protocol_version", "PGMINPROTOCOLVERSION"),
          entry("gssencmode", "PGGSSENCMODE"),
          entry("krbsrvname", "PGKRBSRVNAME"),
          entry("sslmode", "PGSSLMODE"),
          entry("sslnegotiation", "PGSSLNEGOTIATION"),
          entry("sslcert", "PGSSLCERT"),
          entry("sslcertmode", "PGSSLCERTMODE"),
          entry("sslkey", "PGSSLKEY"),
          entry("sslpassword", ""),
          entry("sslrootcert", "PGSSLROOTCERT"),
          entry("sslcrl", "PGSSLCRL"),
          entry("sslcrldir", "PGSSLCRLDIR"),
          entry("sslsni", "PGSSLSNI"),
          entry("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
          entry("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
          entry("target_session_attrs", "PGTARGETSESSIONATTRS"));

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
    VARIABLES.forEach(
        (keyword, variable) -> values.put(keyword, environment.getOrDefault(variable, "")));
    values.values().removeIf(String::isEmpty);
    if (environment.getOrDefault("PGREQUIRESSL", "").startsWith("1")) {
      values.putIfAbsent("sslmode", "require");
    }
    return values;
  }

  static void requireKnown(String keyword) {
    if (!VARIABLES.containsKey(keyword) && !IGNORED.matcher(keyword).matches()) {
      throw AmazeException.invalid(
          "amaze does not know the connection keyword " + Phrases.quoted(keyword),
          "It knows " + String.join(", ", new TreeSet<>(VARIABLES.keySet())) + ".");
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
        remedy + ". It comes from the connection, its service or " + VARIABLES.get(keyword) + ".");
  }
}
