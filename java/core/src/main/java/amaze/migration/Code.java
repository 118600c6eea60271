package amaze.migration;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Text as Python or Ruby that can only mean that text. */
final class Code {
  private static final int COMMENT_WIDTH = 96;

  private Code() {}

  /** In ASCII. Python joins adjacent strings, so each line of the text gets a line. */
  static String python(String text) {
    return string(text, "\"\n\"", point -> hex(point > 0xffff ? "\\U%08x" : "\\u%04x", point));
  }

  static String python(List<String> texts) {
    return texts.stream().map(Code::python).collect(joining(", ", "[", "]"));
  }

  static String ruby(String text) {
    return string(text, "\" \\\n\"", point -> hex("\\u{%x}", point)).replace("#", "\\#");
  }

  /** The text is one line without control characters. */
  static String comment(String sign, String text) {
    StringBuilder lines = new StringBuilder();
    StringBuilder line = new StringBuilder();
    for (String word : text.split(" +", -1)) {
      if (!line.isEmpty() && line.length() + word.length() >= COMMENT_WIDTH) {
        lines.append(sign).append(line).append('\n');
        line.setLength(0);
      }
      line.append(word.isEmpty() ? "" : " " + word);
    }
    return line.isEmpty() ? lines.toString() : lines + sign + line + "\n";
  }

  static String indent(int depth, String code) {
    return code.replaceAll("(?md)^(?=.)", " ".repeat(depth));
  }

  /** Each change below its comment, with an empty line between two. */
  static String up(List<Change> changes, String sign, Function<Step, String> code) {
    return changes.stream()
        .filter(change -> !change.up().isEmpty() || change.down().isEmpty())
        .map(change -> comment(sign, change.comment()) + lines(change.up().stream().map(code)))
        .collect(joining("\n"));
  }

  static String down(List<Change> changes, Function<Step, String> code) {
    List<Change> reversed = new ArrayList<>(changes);
    Collections.reverse(reversed);
    return lines(reversed.stream().flatMap(change -> change.down().stream()).map(code));
  }

  private static String lines(Stream<String> statements) {
    return statements.map(statement -> statement + "\n").collect(joining());
  }

  private static String string(String text, String newLine, Function<Integer, String> escape) {
    return text.codePoints()
        .mapToObj(
            point ->
                switch (point) {
                  case '"', '\\' -> "\\" + (char) point;
                  case '\n' -> "\\n" + newLine;
                  default ->
                      point < ' ' || point > '~' ? escape.apply(point) : Character.toString(point);
                })
        .collect(joining("", "\"", "\""));
  }

  private static String hex(String format, int point) {
    return String.format(Locale.ROOT, format, point);
  }
}
