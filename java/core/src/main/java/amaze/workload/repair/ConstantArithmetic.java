package amaze.workload.repair;

import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Tokens;
import java.util.Map;
import java.util.Optional;

/**
 * A bound that is computed from constants is one unknown value. As one parameter it can be typed,
 * and drawn from the statistics of the column that it is compared with.
 *
 * <pre>
 * price BETWEEN $1 - $2 AND $3 + $4     ->  price BETWEEN $5 AND $6
 * at &gt; now() - CAST($1 AS interval)     ->  at &gt; CAST($2 AS timestamptz)
 * </pre>
 */
final class ConstantArithmetic implements TextRepair {
  private static final Map<String, String> CLOCKS =
      Map.of(
          "now",
          "timestamptz",
          "current_date",
          "date",
          "current_timestamp",
          "timestamptz",
          "localtimestamp",
          "timestamp");

  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    int unused = statement.lastParameter() + 1;
    for (Expression test : statement.expression().nodes()) {
      if (test.isComparison() || test.is(Syntax.BETWEEN)) {
        for (Expression bound : test.arguments().subList(1, test.arguments().size())) {
          if (isComputedAndUnknown(bound)) {
            String parameter = "$" + unused++;
            edits.replace(
                bound.tokens(),
                type(bound).map(type -> Edits.cast(parameter, type)).orElse(parameter));
          }
        }
      }
    }
    return edits.result();
  }

  private static boolean isComputedAndUnknown(Expression bound) {
    return bound.uncast().arguments().size() == 2
        && bound.isArithmeticOf(term -> term.is(Syntax.PARAMETER) || clock(term).isPresent())
        && !bound.tokens().parameters().isEmpty();
  }

  /** That of its first term, where the text tells it. */
  private static Optional<String> type(Expression value) {
    return switch (value.type()) {
      case CAST -> Optional.of(value.name());
      case OPERATOR -> type(value.left());
      default -> clock(value);
    };
  }

  private static Optional<String> clock(Expression term) {
    return Optional.ofNullable(CLOCKS.get(term.name()))
        .filter(any -> term.is(Syntax.CALL) && term.arguments().isEmpty());
  }
}
