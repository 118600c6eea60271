package amaze.drift.perturb;

import amaze.sql.Expression;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.Optional;

/** The constants of filters, as far as their text tells. */
final class FilterLiterals {
  private static final String[] FUNCTIONS = {
    "date", "now", "current_date", "current_timestamp", "localtimestamp"
  };

  private FilterLiterals() {}

  /** Whether it is a literal, or arithmetic on such, as in date '1998-12-01' - 90. */
  static boolean isOne(Expression value) {
    return value.isArithmeticOf(
        term ->
            term.isLiteral()
                || term.isNamed(Expression.Syntax.CONSTANT, "true", "false")
                || (term.isNamed(Expression.Syntax.CALL, FUNCTIONS)
                    && term.arguments().stream().allMatch(FilterLiterals::isOne)));
  }

  /** Its first literal, which is its value or, in arithmetic, near to it as a rule. */
  static Optional<String> leading(Tokens constant) {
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
