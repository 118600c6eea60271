package amaze.cli.connect;

import amaze.spi.AmazeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** libpq's .pgpass: lines of host:port:database:user:password, where * matches anything. */
final class PasswordFile {
  private static final String KIND = "password file";
  private static final String HINT = "passfile or PGPASSFILE names the password file.";

  private PasswordFile() {}

  /** Like libpq, it takes a file that is missing or that others can read for an empty one. */
  static String read(Path file, Consumer<AmazeException> warn) {
    try {
      if (!Files.exists(file)) {
        return "";
      }
      if (!Files.isRegularFile(file)) {
        throw UserFiles.unusable(KIND, file, "it is not a plain file", HINT);
      }
      if (isOpenToOthers(file)) {
        throw UserFiles.unusable(
            KIND, file, "it has group or world access", "Run chmod 600 on it.");
      }
      return UserFiles.text(UserFiles.read(KIND, file, HINT));
    } catch (AmazeException unusable) {
      warn.accept(unusable);
      return "";
    }
  }

  private static boolean isOpenToOthers(Path file) {
    try {
      return Files.getPosixFilePermissions(file).stream()
          .anyMatch(permission -> !permission.name().startsWith("OWNER"));
    } catch (UnsupportedOperationException windows) {
      // libpq does not check there either.
      return false;
    } catch (IOException failure) {
      throw UserFiles.unusable(KIND, file, "its permissions cannot be read", HINT);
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
