package amaze.drift.perturb;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.Optional;

/** The constants of filters, as far as their text tells. */
final class FilterLiterals {
  private static final String[] WORDS =
      ("true false date time timestamp timestamptz interval cast year month day hour minute second"
              + " now current_date current_timestamp localtimestamp")
          .split(" ");

  private FilterLiterals() {}

  /** Whether a span is a literal, or arithmetic on such, as in date '1998-12-01' - 90. */
  static boolean isOne(TokenRange span) {
    Tokens tokens = span.tokens();
    boolean found = false;
    int i = 0;
    while (i < tokens.size()) {
      Token token = tokens.get(i);
      if (token.is("::", "as")) {
        i = tokens.afterType(i + 1);
        continue;
      }
      // Most of these words can also be the names of columns.
      boolean keyword =
          token.is(WORDS)
              && (tokens.get(i - 1).kind() == Token.Kind.STRING
                  || tokens.get(i + 1).kind() == Token.Kind.STRING
                  || tokens.get(i + 1).is("(")
                  || token.is(
                      "true", "false", "current_date", "current_timestamp", "localtimestamp"));
      if (!token.isLiteral() && !keyword && !token.is("(", ")", "+", "-", "*", "/")) {
        return false;
      }
      found |= token.isLiteral() || keyword;
      i++;
    }
    return found;
  }

  /** Its first literal, which is its value or, in arithmetic, near to it as a rule. */
  static Optional<String> leading(TokenRange constant) {
    for (int i = 0; i < constant.size() && !constant.get(i).is("interval"); i++) {
      Token token = constant.get(i);
      if (token.isLiteral()) {
        return Optional.of((constant.get(i - 1).is("-") ? "-" : "") + token.value());
      }
      if (token.is("true", "false")) {
        return Optional.of(token.name().substring(0, 1));
      }
    }
    return Optional.empty();
  }

  /** A pattern that a value matches, as long as another one and with wildcards at the same ends. */
  static String patternLike(String pattern, String value) {
    boolean anyStart = pattern.startsWith("%");
    boolean anyEnd = pattern.endsWith("%");
    int[] points = value.stripTrailing().codePoints().toArray();
    int length =
        anyStart || anyEnd
            ? Math.min(points.length, Math.max(1, pattern.replace("%", "").length()))
            : points.length;
    String part = new String(points, anyEnd ? 0 : points.length - length, length);
    return (anyStart ? "%" : "") + part.replaceAll("[%_\\\\]", "\\\\$0") + (anyEnd ? "%" : "");
  }
}
