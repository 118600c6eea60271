package amaze.plan;

import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One test in a plan's condition. A lone boolean or a null test has an empty right side.
 *
 * @param list whether the right side is an array, as in {@code = ANY}
 */
public record Comparison(Operand left, String operator, Operand right, boolean list) {
  private static final Operand NOTHING = new Operand(Tokens.of(""));
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", ">", "<", "<=", ">=", ">=", "<=");

  /** The tests of a condition, however AND, OR and NOT join them. EXPLAIN brackets each. */
  public static List<Comparison> in(Tokens condition) {
    List<Comparison> found = new ArrayList<>();
    Deque<Tokens> pending = new ArrayDeque<>(List.of(condition));
    while (!pending.isEmpty()) {
      Tokens test = pending.remove().unwrapped();
      int joint = test.find("and", "or");
      if (joint < test.size()) {
        pending.addAll(test.split(test.get(joint).text()));
      } else if (test.get(0).is("not")) {
        pending.add(test.from(1));
      } else {
        found.addAll(of(test).byMember());
      }
    }
    return found;
  }

  /** The same test, read from the right. */
  public Comparison mirrored() {
    return new Comparison(
        /* left= */ right, MIRRORED.getOrDefault(operator, operator), /* right= */ left, list);
  }

  public boolean isEquality() {
    return List.of("=", "IS NULL", "IS TRUE", "IS FALSE").contains(operator);
  }

  public boolean isRange() {
    return MIRRORED.containsKey(operator);
  }

  public boolean isLike() {
    return operator.contains("~~");
  }

  private static Comparison of(Tokens test) {
    int at = test.find(token -> token.kind() == Token.Kind.OPERATOR || token.is("is", "operator"));
    Operand left = new Operand(test.slice(0, at));
    if (at == test.size()) {
      return new Comparison(left, "=", NOTHING, false);
    }
    if (test.get(at).is("is")) {
      int from = test.find("from");
      return new Comparison(
          left, test.slice(at, from + 1).text(), new Operand(test.from(from + 1)), false);
    }
    // An operator outside the search path reads OPERATOR(schema.=).
    int next = test.get(at).is("operator") ? test.after(at + 1) : at + 1;
    String operator = test.get(next == at + 1 ? at : next - 2).text();
    boolean list = test.get(next).is("any", "all");
    return new Comparison(left, operator, new Operand(test.from(list ? next + 1 : next)), list);
  }

  private List<Comparison> byMember() {
    List<Operand> lefts = left.members();
    List<Operand> rights = right.members();
    return lefts.size() != rights.size()
        ? List.of(this)
        : IntStream.range(0, lefts.size())
            .mapToObj(i -> new Comparison(lefts.get(i), operator, rights.get(i), list))
            .toList();
  }
}
