package amaze.plan;

import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One predicate in a plan's condition. A lone boolean or a null test has an empty right side.
 *
 * @param list whether the right side is an array, as in {@code = ANY}
 */
public record Comparison(Operand left, String operator, Operand right, boolean list) {
  /** What an operator becomes when its sides are swapped. */
  private static final Map<String, String> COMMUTATORS =
      Map.of(
          "<", ">", ">", "<", "<=", ">=", ">=", "<=", "@>", "<@", "<@", "@>", "<%", "%>", "<<",
          ">>", "<<=", ">>=");

  private static final Set<String> SYMMETRIC = Set.of("=", "&&", "@@", "%", ScanPredicate.NEAREST);

  public static List<Comparison> in(Tokens condition) {
    return in(condition.expression());
  }

  /** The predicates of a condition, however AND, OR and NOT join them, the outermost first. */
  public static List<Comparison> in(Expression condition) {
    List<Comparison> found = new ArrayList<>();
    Deque<Expression> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      Expression test = pending.remove();
      if (test.is(Syntax.AND, Syntax.OR, Syntax.NOT)) {
        pending.addAll(test.arguments());
      } else if (test.is(Syntax.OPERATOR, Syntax.QUANTIFIED, Syntax.IS)) {
        found.addAll(byMember(test));
      } else {
        found.add(of(test, "=", Expression.NONE, false));
      }
    }
    return found;
  }

  static Comparison of(Expression left, String operator, Expression right, boolean list) {
    return new Comparison(new Operand(left), operator, new Operand(right), list);
  }

  /** The same predicate, read from the right. */
  public Comparison mirrored() {
    return new Comparison(
        /* left= */ right, COMMUTATORS.getOrDefault(operator, operator), /* right= */ left, list);
  }

  /** Whether an index could serve it with either side as its key. */
  boolean commutes() {
    return !list && (COMMUTATORS.containsKey(operator) || SYMMETRIC.contains(operator));
  }

  public boolean isEquality() {
    return isEquality(operator);
  }

  static boolean isEquality(String operator) {
    return List.of("=", "IS NULL", "IS TRUE", "IS FALSE").contains(operator);
  }

  public boolean isRange() {
    return isRange(operator);
  }

  static boolean isRange(String operator) {
    return List.of("<", "<=", ">", ">=").contains(operator);
  }

  public boolean isLike() {
    return operator.contains("~~");
  }

  /** As it is written in a statement: LIKE for ~~. */
  static String spelling(String operator) {
    return operator.matches("!?~~\\*?")
        ? (operator.startsWith("!") ? "NOT " : "") + (operator.endsWith("*") ? "ILIKE" : "LIKE")
        : operator;
  }

  /** A comparison of two rows is one of each pair of their members. */
  private static List<Comparison> byMember(Expression test) {
    List<Expression> lefts = test.left().arguments();
    List<Expression> rights = test.right().arguments();
    if (!test.left().is(Syntax.ROW)
        || !test.right().is(Syntax.ROW)
        || lefts.size() != rights.size()) {
      return List.of(of(test.left(), test.name(), test.right(), test.is(Syntax.QUANTIFIED)));
    }
    return IntStream.range(0, lefts.size())
        .mapToObj(i -> of(lefts.get(i), test.name(), rights.get(i), false))
        .toList();
  }
}
