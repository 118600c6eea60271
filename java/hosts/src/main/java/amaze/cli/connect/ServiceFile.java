package amaze.cli.connect;

import amaze.spi.AmazeException;
import amaze.text.Phrases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** libpq's pg_service.conf: named sections of keyword=value lines. */
final class ServiceFile {
  private static final String KIND = "service file";
  private static final String HINT = "PGSERVICEFILE names your own service file.";

  private ServiceFile() {}

  /** The user's file comes before the system's. */
  static Map<String, String> lookUp(
      String service, Map<String, String> environment, Path usual, Consumer<AmazeException> warn) {
    String named = environment.getOrDefault("PGSERVICEFILE", "");
    Path own = named.isEmpty() ? usual : Path.of(named);
    Path system =
        Path.of(
            environment.getOrDefault("PGSYSCONFDIR", "/etc/postgresql-common"), "pg_service.conf");
    if (!named.isEmpty() && !Files.exists(own)) {
      warn.accept(UserFiles.unusable(KIND, own, "there is no such file", HINT));
    }
    return read(own, service)
        .or(() -> read(system, service))
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "the service " + Phrases.quoted(service) + " is not defined",
                    "Define it in " + own + " or " + system + "."));
  }

  /** A line that cannot be read is an error, since it may have been meant as a guard. */
  static Optional<Map<String, String>> section(Path file, String content, String service) {
    List<String> lines = content.lines().map(String::strip).toList();
    int header =
        (int) lines.stream().takeWhile(line -> !line.startsWith("[" + service + "]")).count();
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = header + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      String[] pair = line.split("=", 2);
      String keyword = pair[0].strip();
      // The line is not quoted, because it may hold a password.
      String place = " in line " + (i + 1) + " of the service file \"" + file + "\"";
      if (line.startsWith("ldap")) {
        throw AmazeException.invalid(
            "amaze cannot follow the LDAP address" + place, "Write the keywords into the file.");
      }
      if (pair.length < 2 || !keyword.matches("\\w+")) {
        throw AmazeException.invalid("syntax error" + place, "Write it as keyword=value.");
      }
      if (keyword.equals("service")) {
        throw AmazeException.invalid(
            "a service names another" + place, "Services do not nest. Repeat its keywords.");
      }
      values.putIfAbsent(keyword, pair[1].strip());
    }
    return header < lines.size() ? Optional.of(values) : Optional.empty();
  }

  private static Optional<Map<String, String>> read(Path file, String service) {
    return Files.exists(file)
        ? section(file, UserFiles.text(UserFiles.read(KIND, file, HINT)), service)
        : Optional.empty();
  }
}
