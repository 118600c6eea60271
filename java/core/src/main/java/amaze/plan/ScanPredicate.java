package amaze.plan;

import amaze.catalog.Table;
import amaze.index.Key;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Something that one scan looks for or is ordered by, for indexes whose use amaze works out itself.
 *
 * @param key the column or expression, without its alias
 * @param operator as if the key stood on its left
 * @param value the other side, with ANY where it is a list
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
    int group,
    int size) {
  public static final String NEAREST = "<->";

  /** Where it stands in the plan. */
  public enum Place {
    /** A test that every row of the scan must pass. */
    FILTER,
    /** One arm of an OR that is such a test. */
    ALTERNATIVE,
    JOIN,
    ORDER
  }

  public ScanPredicate withKey(Key other) {
    return new ScanPredicate(table, alias, other, place, operator, value, group, size);
  }

  public boolean isEquality() {
    return List.of("=", "IS NULL", "IS TRUE", "IS FALSE", "", "NOT").contains(operator);
  }

  public boolean isRange() {
    return List.of("<", "<=", ">", ">=").contains(operator);
  }

  public boolean isLike() {
    return operator.equals("~~");
  }

  /** Whether only an inverted index or a search tree of another kind could serve it. */
  public boolean needsOperatorClass() {
    return !isEquality() && !isRange() && !operator.matches("IS .*|<>|!.*");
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

  /** The literals of its value, if that is made of nothing else. */
  public Optional<List<String>> literals() {
    Tokens tokens = Tokens.of(value);
    Tokens bare = tokens.get(0).is("any") ? tokens.from(1).unwrapped() : tokens.unwrapped();
    if (value.isEmpty()) {
      return Optional.of(List.of());
    }
    boolean constant =
        bare.get(0).isLiteral()
            && (bare.size() == 1 || (bare.get(1).is("::") && bare.afterType(2) == bare.size()))
            // The input function of a user's type is no part of the key, and must not run with its
            // rights.
            && (!needsOperatorClass() || bare.list().stream().noneMatch(token -> token.is(".")));
    return constant ? Optional.of(List.of(bare.get(0).value())) : Optional.empty();
  }

  /** As in a reason: {@code lower(email) = ?}. */
  public String description() {
    String name = Map.of("~~", "LIKE", "~~*", "ILIKE").getOrDefault(operator, operator);
    String subject = Tokens.of(key.sql()).unwrapped().text();
    return switch (place) {
      case JOIN -> "join on " + subject;
      case ORDER -> "ORDER BY " + subject + (operator.isEmpty() ? "" : " " + name + " ?");
      case FILTER, ALTERNATIVE -> value.isEmpty() ? test() : subject + " " + name + " ?";
    };
  }
}
