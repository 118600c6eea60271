package amaze.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** libpq's .pgpass: lines of host:port:database:user:password, where * matches anything. */
final class PasswordFile {
  private PasswordFile() {}

  /** Like libpq, it ignores a file that is missing or that others can read. */
  static Optional<String> lookUp(Path file, List<String> wanted) {
    try {
      for (PosixFilePermission permission : Files.getPosixFilePermissions(file)) {
        if (!permission.name().startsWith("OWNER")) {
          return Optional.empty();
        }
      }
      return find(new String(Files.readAllBytes(file), UTF_8), wanted);
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  static Optional<String> find(String content, List<String> wanted) {
    return content
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(PasswordFile::fields)
        .filter(fields -> fields.size() > wanted.size())
        .filter(
            fields ->
                IntStream.range(0, wanted.size())
                    .allMatch(
                        i ->
                            fields.get(i).equals("*")
                                || unescaped(fields.get(i)).equals(wanted.get(i))))
        .map(fields -> unescaped(fields.get(wanted.size())))
        .findFirst();
  }

  private static List<String> fields(String line) {
    List<String> fields = new ArrayList<>();
    int start = 0;
    int next = 0;
    while (next < line.length()) {
      if (line.charAt(next) == ':') {
        fields.add(line.substring(start, next));
        start = next + 1;
      }
      next += line.charAt(next) == '\\' ? 2 : 1;
    }
    fields.add(line.substring(start));
    return fields;
  }

  private static String unescaped(String field) {
    return field.replaceAll("(?s)\\\\(.)", "$1");
  }
}
