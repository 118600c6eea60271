package amaze.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Breaks text into lines that fit a terminal. */
final class Wrapping {
  /** For a pipe or a file, where each message and each field stays on one line. */
  static final int NONE = Integer.MAX_VALUE;

  private static final int NARROWEST = 40;

  /** A number stays with its unit. */
  private static final Pattern WORD =
      Pattern.compile("[^ ]++(?:(?<=\\d) (?:[kMGT]B|m?s|min)\\b[^ ]*+)?");

  /** A line break inside quotes or a comment would change SQL that is copied from the screen. */
  private static final Pattern SQL_WORD = Pattern.compile("(?:-- .*+|'[^']*+'|\"[^\"]*+\"|[^ ])++");

  private Wrapping() {}

  /** The columns of the terminal, if this property says that a stream goes to it. */
  static int widthIf(String property) {
    int columns = Integer.getInteger("amaze.columns", 0);
    return Boolean.getBoolean(property) && columns > 0 ? Math.max(NARROWEST, columns) : NONE;
  }

  /** After a label, with the further lines indented. Each line ends with a line break. */
  static String lines(String label, String text, int indent, int width, boolean sql) {
    if (width == NONE) {
      return label + text + "\n";
    }
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(label);
    String gap = "";
    for (String word :
        (sql ? SQL_WORD : WORD).matcher(text).results().map(MatchResult::group).toList()) {
      if (!gap.isEmpty() && line.length() + 1 + word.length() > width) {
        lines.add(line.toString());
        line = new StringBuilder(" ".repeat(indent));
        gap = "";
      }
      line.append(gap).append(word);
      gap = " ";
    }
    lines.add(line.toString());
    return String.join("\n", lines) + "\n";
  }
}
