package amaze.text;

import java.util.regex.Pattern;

/** Text as Markdown that can only mean that text, also to GitHub and GitLab. */
public final class Markdown {
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  /** What those sites turn into a mention, a reference, a link or an emoji, escaped or not. */
  private static final Pattern ACTIVE =
      Pattern.compile("[@#!~%&$:](?=[^\\s\\p{Punct}]|[\"/])|(?i:www)(?=\\.)");

  private Markdown() {}

  /** On one line, for a paragraph, an item of a list or a cell of a table. */
  public static String text(String text) {
    String inert = ACTIVE.matcher(Phrases.line(text, Integer.MAX_VALUE)).replaceAll("$0\u2060");
    return inert
        .replaceAll("[\\\\`*_\\[\\]<>|~&$#]|^[-+=/]", "\\\\$0")
        .replaceFirst("^(\\d+)([.)])(?= |$)", "$1\\\\$2");
  }

  /** On one line. Not for a cell of a table, which a bar would end. */
  public static String code(String text) {
    String line = Phrases.line(text, Integer.MAX_VALUE);
    String ticks = fence(line, 1);
    return ticks.length() == 1 ? ticks + line + ticks : ticks + " " + line + " " + ticks;
  }

  /** A fenced block, with its last line break. */
  public static String block(String language, String text) {
    String fence = fence(text, 3);
    return fence + language + "\n" + text.stripTrailing() + "\n" + fence + "\n";
  }

  private static String fence(String text, int least) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    return "`".repeat(Math.max(least, longest + 1));
  }
}
