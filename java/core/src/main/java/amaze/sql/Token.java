package amaze.sql;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One token of SQL.
 *
 * @param spaced whether white space or a comment stood before it
 */
public record Token(Kind kind, String text, boolean spaced) {
  /** What {@link Tokens#get} gives past either end, so that looking around needs no checks. */
  public static final Token END = new Token(Kind.END, "", false);

  /** In a name that is written U&"...". */
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4})|\\+((?:0\\p{XDigit}|10)\\p{XDigit}{4}))");

  /** The kinds that amaze tells apart. A keyword is a word. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    OPERATOR,
    PUNCTUATION,
    /** A backslash command of psql, to the end of its line. */
    META_COMMAND,
    /** A quote or comment that is never closed. */
    UNCLOSED,
    END
  }

  public static Token parameter(int number) {
    return new Token(Kind.PARAMETER, "$" + number, true);
  }

  /** Whether this is one of these keywords or signs, in any case. */
  public boolean is(String... choices) {
    for (String choice : choices) {
      if (text.equalsIgnoreCase(choice)) {
        return true;
      }
    }
    return false;
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  public boolean isParameter() {
    return kind == Kind.PARAMETER;
  }

  public boolean isLiteral() {
    return kind == Kind.STRING || kind == Kind.NUMBER;
  }

  public boolean isComparison() {
    return is("=", "<>", "!=", "<", "<=", ">", ">=");
  }

  public int parameterNumber() {
    return Integer.parseInt(text, 1, text.length(), 10);
  }

  /** What a plain string holds, and for any other token its text. */
  public String value() {
    return kind == Kind.STRING && text.startsWith("'")
        ? text.substring(1, text.length() - 1).replace("''", "'")
        : text;
  }

  /** The name as the catalog stores it. PostgreSQL folds only ASCII letters. */
  public String name() {
    if (kind == Kind.QUOTED_NAME) {
      String name = text.substring(text.indexOf('"') + 1, text.length() - 1).replace("\"\"", "\"");
      return text.startsWith("\"")
          ? name
          : UNICODE_ESCAPE.matcher(name).replaceAll(Token::unescaped);
    }
    char[] folded = text.toCharArray();
    for (int i = 0; i < folded.length; i++) {
      folded[i] = folded[i] < 128 ? Character.toLowerCase(folded[i]) : folded[i];
    }
    return new String(folded);
  }

  private static String unescaped(MatchResult escape) {
    String digits = escape.group(1) == null ? escape.group(2) : escape.group(1);
    return Matcher.quoteReplacement(
        digits == null ? "\\" : Character.toString(Integer.parseInt(digits, 16)));
  }
}
