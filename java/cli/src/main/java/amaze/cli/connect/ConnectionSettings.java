package amaze.cli.connect;

import amaze.host.AmazeException;
import amaze.text.Phrases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The keywords of a connection, completed as libpq does from a service and the environment. */
public final class ConnectionSettings {
  /** Each keyword that is used, and the variable that stands in for it. */
  private static final Map<String, String> VARIABLES =
      Map.ofEntries(
          Map.entry("host", "PGHOST"),
          Map.entry("hostaddr", "PGHOSTADDR"),
          Map.entry("port", "PGPORT"),
          Map.entry("dbname", "PGDATABASE"),
          Map.entry("user", "PGUSER"),
          Map.entry("password", "PGPASSWORD"),
          Map.entry("passfile", "PGPASSFILE"),
          Map.entry("service", "PGSERVICE"),
          Map.entry("options", "PGOPTIONS"),
          Map.entry("application_name", "PGAPPNAME"),
          Map.entry("connect_timeout", "PGCONNECT_TIMEOUT"),
          Map.entry("channel_binding", "PGCHANNELBINDING"),
          Map.entry("gssencmode", "PGGSSENCMODE"),
          Map.entry("sslmode", "PGSSLMODE"),
          Map.entry("sslcert", "PGSSLCERT"),
          Map.entry("sslkey", "PGSSLKEY"),
          Map.entry("sslpassword", ""),
          Map.entry("sslrootcert", "PGSSLROOTCERT"),
          Map.entry("target_session_attrs", "PGTARGETSESSIONATTRS"));

  /** Keywords that make no difference to amaze. One that guards a connection is never ignored. */
  private static final Pattern IGNORED =
      Pattern.compile(
          "keepalives\\w*|tcp_user_timeout|client_encoding|fallback_application_name|sslcompression|load_balance_hosts");

  private static final List<String> SOCKET_FOLDERS = List.of("/var/run/postgresql", "/tmp");

  /** One server to try. A host that starts with a slash is the folder of a socket. */
  record Address(String host, int port) {
    boolean isSocket() {
      return host.startsWith("/");
    }

    Path socket() {
      return Path.of(host, ".s.PGSQL." + port);
    }

    /** The host that .pgpass knows it by. */
    String passwordHost() {
      return SOCKET_FOLDERS.contains(host) ? "localhost" : host;
    }

    @Override
    public String toString() {
      return isSocket() ? socket().toString() : host + ":" + port;
    }
  }

  private final Map<String, String> values = new HashMap<>();
  private final Path home;

  /** The text comes first, then its service, then the environment, and last the defaults. */
  public ConnectionSettings(
      String text, Map<String, String> environment, Map<String, String> defaults) {
    home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    fill(ConnectionString.parse(text));
    get("service")
        .or(() -> Optional.ofNullable(environment.get("PGSERVICE")).filter(name -> !name.isEmpty()))
        .ifPresent(service -> fill(ServiceFile.lookUp(service, environment, home)));
    VARIABLES.forEach(
        (keyword, variable) -> fill(Map.of(keyword, environment.getOrDefault(variable, ""))));
    fill(defaults);
  }

  Optional<String> get(String keyword) {
    return Optional.ofNullable(values.get(keyword));
  }

  /** For what is not the user's to choose. */
  public void set(String keyword, String value) {
    values.put(keyword, value);
  }

  String user() {
    return get("user").orElse(System.getProperty("user.name"));
  }

  String database() {
    return get("dbname").orElse(user());
  }

  Optional<String> password(Address address) {
    Path file = get("passfile").map(Path::of).orElse(home.resolve(".pgpass"));
    return get("password")
        .or(
            () ->
                PasswordFile.lookUp(
                    file,
                    List.of(
                        address.passwordHost(),
                        Integer.toString(address.port()),
                        database(),
                        user())));
  }

  List<Address> addresses() {
    String[] hosts = get("hostaddr").or(() -> get("host")).orElse("").split(",", -1);
    String[] ports = get("port").orElse("").split(",", -1);
    if (ports.length != 1 && ports.length != hosts.length) {
      throw AmazeException.invalid(
          "there are " + ports.length + " ports for " + hosts.length + " hosts",
          "Give one port for all hosts, or one for each.");
    }
    return IntStream.range(0, hosts.length)
        .mapToObj(i -> address(hosts[i].strip(), ports[i % ports.length].strip()))
        .toList();
  }

  private static Address address(String host, String portText) {
    int port =
        portText.isEmpty() ? 5432 : portText.matches("\\d{1,5}") ? Integer.parseInt(portText) : 0;
    if (port < 1 || port > 65535) {
      throw AmazeException.invalid(
          "invalid port " + Phrases.quoted(portText), "Use a number from 1 to 65535.");
    }
    if (!host.isEmpty()) {
      return new Address(host, port);
    }
    List<Address> usual = SOCKET_FOLDERS.stream().map(folder -> new Address(folder, port)).toList();
    return usual.stream()
        .filter(address -> Files.exists(address.socket()))
        .findFirst()
        .orElse(usual.get(0));
  }

  private void fill(Map<String, String> more) {
    more.forEach(
        (keyword, value) -> {
          if (!VARIABLES.containsKey(keyword) && !IGNORED.matcher(keyword).matches()) {
            throw AmazeException.invalid(
                "amaze does not know the connection keyword " + Phrases.quoted(keyword),
                "It knows " + String.join(", ", new TreeSet<>(VARIABLES.keySet())) + ".");
          }
          if (!value.isEmpty()) {
            values.putIfAbsent(keyword, value);
          }
        });
  }
}
