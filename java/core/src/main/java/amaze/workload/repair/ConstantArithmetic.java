package amaze.workload.repair;

import static java.util.Objects.requireNonNull;

import amaze.sql.Token;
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
          "current_date",
          "date",
          "current_timestamp",
          "timestamptz",
          "localtimestamp",
          "timestamp");
  private static final int DEEPEST = 8;

  /** A constant expression: where it ends, its type if that is known, and how many parts it has. */
  private record Constant(int end, String type, int terms) {}

  @Override
  public Tokens apply(Tokens statement) {
    Edits edits = new Edits(statement);
    int unused = statement.parameters().stream().max(Integer::compare).orElse(0) + 1;
    int next = 0;
    while (next < statement.size()) {
      int start = next++;
      Token before = statement.get(start - 1);
      Optional<Constant> bound =
          before.isComparison() || before.is("between", "and")
              ? constant(statement, start, 0)
              : Optional.empty();
      if (bound.isPresent() && isWholeAndUnknown(bound.get(), statement, start)) {
        String parameter = "$" + unused++;
        String type = bound.get().type();
        next = bound.get().end();
        edits.replace(start, next, type.isEmpty() ? parameter : Edits.cast(parameter, type));
      }
    }
    return edits.result();
  }

  private static boolean isWholeAndUnknown(Constant bound, Tokens statement, int start) {
    Token after = statement.get(bound.end());
    return bound.terms() > 1
        && after.kind() != Token.Kind.OPERATOR
        && !after.is("::", "[", ".", "at")
        && !statement.slice(start, bound.end()).parameters().isEmpty();
  }

  private static Optional<Constant> constant(Tokens statement, int start, int depth) {
    Optional<Constant> sum = term(statement, start, depth);
    while (sum.isPresent() && statement.get(sum.get().end()).is("+", "-", "*", "/")) {
      Constant left = sum.get();
      sum =
          term(statement, left.end() + 1, depth)
              .map(right -> new Constant(right.end(), left.type(), left.terms() + right.terms()));
    }
    return sum;
  }

  private static Optional<Constant> term(Tokens statement, int start, int depth) {
    Token first = statement.get(start);
    Optional<Constant> term = Optional.empty();
    if (first.isParameter()) {
      term = Optional.of(new Constant(start + 1, "", 1));
    } else if (statement.reads(start, "now", "(", ")")) {
      term = Optional.of(new Constant(start + 3, "timestamptz", 1));
    } else if (first.kind() == Token.Kind.WORD && CLOCKS.containsKey(first.name())) {
      term = Optional.of(new Constant(start + 1, requireNonNull(CLOCKS.get(first.name())), 1));
    } else if (statement.reads(start, "cast", "(")
        && statement.get(start + 2).isParameter()
        && statement.get(start + 3).is("as")) {
      String type = statement.inside(start + 1).from(2).text();
      term = Optional.of(new Constant(statement.after(start + 1), type, 1));
    } else if (first.is("(") && depth < DEEPEST) {
      term =
          constant(statement, start + 1, depth + 1)
              .filter(inner -> inner.end() == statement.partner(start))
              .map(inner -> new Constant(inner.end() + 1, inner.type(), inner.terms()));
    }
    return term.map(found -> withCast(statement, found));
  }

  private static Constant withCast(Tokens statement, Constant term) {
    if (!statement.get(term.end()).is("::")) {
      return term;
    }
    int end = statement.afterType(term.end() + 1);
    return new Constant(end, statement.slice(term.end() + 1, end).text(), term.terms());
  }
}
