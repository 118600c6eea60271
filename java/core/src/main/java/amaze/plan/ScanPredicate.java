package amaze.plan;

import amaze.catalog.Table;
import amaze.index.Key;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Optional;

/**
 * A predicate or a sort key of one scan, for indexes whose use amaze simulates.
 *
 * @param key the column or expression, without its alias
 * @param operator as if the key stood on its left
 * @param value the other side, with ANY where it is a list
 * @param literals those of its value, if that is made of nothing else
 * @param group the same for the arms of one OR, and for the keys of one ORDER BY
 * @param size how many those are, with any that no index could serve
 */
public record ScanPredicate(
    Table table,
    String alias,
    Key key,
    Place place,
    String operator,
    String value,
    Optional<List<String>> literals,
    int group,
    int size) {
  public static final String NEAREST = "<->";

  /** Where it stands in the plan. */
  public enum Place {
    /** A predicate that every row of the scan must satisfy. */
    FILTER,
    /** One arm of an OR that is such a predicate. */
    ALTERNATIVE,
    JOIN,
    ORDER
  }

  public ScanPredicate withKey(Key other) {
    return new ScanPredicate(table, alias, other, place, operator, value, literals, group, size);
  }

  public boolean isEquality() {
    return isEquality(operator);
  }

  private static boolean isEquality(String operator) {
    return Comparison.isEquality(operator) || operator.isEmpty() || operator.equals("NOT");
  }

  public boolean isRange() {
    return Comparison.isRange(operator);
  }

  public boolean isLike() {
    return operator.equals("~~");
  }

  /** Whether only an inverted index or a search tree of another kind could serve it. */
  public boolean needsOperatorClass() {
    return needsOperatorClass(operator);
  }

  static boolean needsOperatorClass(String operator) {
    return !isEquality(operator)
        && !Comparison.isRange(operator)
        && !operator.matches("IS .*|<>|!.*");
  }

  /**
   * As SQL. A boolean alone has no operator. A literal that is compared takes the key's own type.
   */
  public String test() {
    String other =
        literals()
            .filter(found -> !found.isEmpty() && !needsOperatorClass())
            .map(
                found ->
                    (value.startsWith("ANY") ? "ANY " : "")
                        + "("
                        + Quoting.literal(found.get(0))
                        + ")")
            .orElse(value);
    return operator.equals("NOT")
        ? "NOT " + key.sql()
        : (key.sql() + " " + operator + " " + other).strip();
  }

  /** As in a reason: {@code lower(email) = ?}. */
  public String description() {
    String name = Comparison.spelling(operator);
    String subject = Tokens.of(key.sql()).unwrapped().text();
    return switch (place) {
      case JOIN -> "join on " + subject;
      case ORDER -> "ORDER BY " + subject + (operator.isEmpty() ? "" : " " + name + " ?");
      case FILTER, ALTERNATIVE -> value.isEmpty() ? test() : subject + " " + name + " ?";
    };
  }
}
