package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.host.AmazeException;
import amaze.text.Phrases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** libpq's pg_service.conf: named sections of keyword=value lines. */
final class ServiceFile {
  private ServiceFile() {}

  static Map<String, String> lookUp(String service, Map<String, String> environment, Path home) {
    List<Path> files =
        List.of(
            Path.of(
                environment.getOrDefault(
                    "PGSERVICEFILE", home.resolve(".pg_service.conf").toString())),
            Path.of(
                environment.getOrDefault("PGSYSCONFDIR", "/etc/postgresql-common"),
                "pg_service.conf"));
    return files.stream()
        .flatMap(file -> section(read(file), service).stream())
        .findFirst()
        .orElseThrow(
            () ->
                AmazeException.invalid(
                    "the service " + Phrases.quoted(service) + " is not defined",
                    "Define it in " + files.get(0) + " or " + files.get(1) + "."));
  }

  static Optional<Map<String, String>> section(String content, String service) {
    List<String> lines =
        content
            .lines()
            .map(String::strip)
            .dropWhile(line -> !line.equals("[" + service + "]"))
            .toList();
    Map<String, String> values = new LinkedHashMap<>();
    lines.stream()
        .skip(1)
        .takeWhile(line -> !line.startsWith("["))
        .filter(line -> !line.startsWith("#") && line.contains("="))
        .map(line -> line.split("=", 2))
        .forEach(pair -> values.putIfAbsent(pair[0].strip(), pair[1].strip()));
    return lines.isEmpty() ? Optional.empty() : Optional.of(values);
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException missing) {
      return "";
    }
  }
}
