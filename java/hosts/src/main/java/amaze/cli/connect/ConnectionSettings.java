package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keywords of a connection, completed as libpq does from a service and the environment. */
public final class ConnectionSettings {
  private final Map<String, String> values = new HashMap<>();
  private final List<AmazeException> warnings = new ArrayList<>();
  private final Map<String, String> environment;
  private final UserFiles files;

  /** The text comes first, then its service, then the environment, and last the defaults. */
  public ConnectionSettings(
      String text, Map<String, String> environment, Map<String, String> defaults) {
    this.environment = Map.copyOf(environment);
    files = UserFiles.of(environment, UserFiles.WINDOWS);
    fill(ConnectionString.parse(text));
    Map<String, String> variables = Keywords.ofEnvironment(environment);
    String service = values.getOrDefault("service", variables.getOrDefault("service", ""));
    if (!service.isEmpty()) {
      fill(ServiceFile.lookUp(service, environment, files.services(), this::warn));
    }
    fill(variables);
    // An empty value has hidden the service's and the variable's, and now asks for the default.
    values.values().removeIf(String::isEmpty);
    fill(defaults);
    values.replaceAll(Keywords::checked);
  }

  Optional<String> get(String keyword) {
    return Optional.ofNullable(values.get(keyword)).filter(value -> !value.isEmpty());
  }

  boolean is(String keyword, String value) {
    return value.equals(values.get(keyword));
  }

  /** For what is not the user's to choose. */
  public void set(String keyword, String value) {
    values.put(keyword, value);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /** The file that a keyword names, or else the one of this name in ~/.postgresql. */
  Path tlsFile(String keyword, String usualName) {
    return get(keyword).map(Path::of).orElse(files.certificates().resolve(usualName));
  }

  String user() {
    return get("user").orElse(System.getProperty("user.name"));
  }

  String database() {
    return get("dbname").orElse(user());
  }

  Optional<String> password(Address address) {
    return get("password").or(() -> passwordFromFile(address));
  }

  List<Address> addresses() {
    return Address.listOf(
        get("host").orElse(""), get("hostaddr").orElse(""), get("port").orElse(""));
  }

  /** Notes a file that was skipped. The login may succeed without it. */
  void warn(AmazeException problem) {
    if (warnings.stream().noneMatch(known -> known.message().equals(problem.message()))) {
      warnings.add(problem);
    }
  }

  List<AmazeException> warnings() {
    return List.copyOf(warnings);
  }

  private Optional<String> passwordFromFile(Address address) {
    String content =
        PasswordFile.read(get("passfile").map(Path::of).orElse(files.passwords()), this::warn);
    String port = Integer.toString(address.port());
    return address.passwordHosts().stream()
        .flatMap(
            host -> PasswordFile.find(content, List.of(host, port, database(), user())).stream())
        .findFirst();
  }

  private void fill(Map<String, String> more) {
    more.forEach(
        (keyword, value) -> {
          Keywords.requireKnown(keyword);
          // An empty sslmode is no request for the default, and must not hide a stricter one.
          if (!value.isEmpty() || !Keywords.isChoice(keyword)) {
            values.putIfAbsent(keyword, value);
          }
        });
  }
}
