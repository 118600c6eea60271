package amaze.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, for a test that follows it. */
final class DocPage {
  private static final Pattern SQL = Pattern.compile("(?s)```sql\n(.*?);\n```");

  private static final Pattern SHELL = Pattern.compile("(?s)```sh\n(.*?)\n```");

  private DocPage() {}

  /** Its blocks of SQL, in their order. */
  static List<String> statements(String name) {
    return blocks(name, SQL);
  }

  /** Its blocks of shell commands, in their order. */
  static List<String> commands(String name) {
    return blocks(name, SHELL);
  }

  private static List<String> blocks(String name, Pattern block) {
    try {
      String page = Files.readString(Cluster.ROOT.resolve("docs").resolve(name));
      return block.matcher(page).results().map(found -> found.group(1)).toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
