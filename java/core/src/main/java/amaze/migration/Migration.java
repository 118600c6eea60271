package amaze.migration;

import java.util.List;

/**
 * Advice in the form of a tool's files.
 *
 * @param files the first is the migration itself
 * @param notes what the user must do or check. The migration's comments say the same
 * @param isEmpty whether it changes nothing
 */
public record Migration(List<File> files, List<String> notes, boolean isEmpty) {
  /** A file of the project's folder of migrations. */
  public record File(String name, String text) {}

  public String text() {
    return files.get(0).text();
  }
}
