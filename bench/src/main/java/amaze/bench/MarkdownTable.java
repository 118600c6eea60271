package amaze.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Rows as a table. The first has the titles. */
public final class MarkdownTable {
  private MarkdownTable() {}

  public static String of(List<List<String>> rows) {
    List<List<String>> lines = new ArrayList<>(rows);
    lines.add(1, Collections.nCopies(rows.get(0).size(), "---"));
    return lines.stream().map(cells -> line(cells.stream())).collect(joining()) + "\n";
  }

  static String line(Stream<String> cells) {
    return cells.collect(joining(" | ", "| ", " |\n"));
  }
}
