package amaze.index;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A test of one column that an index's predicate can be made of.
 *
 * @param operator {@code =} or {@code <>} with a value, an IS test, NOT, or none for a boolean
 *     alone
 */
public record Condition(Column column, String operator, Optional<String> value) {
  /** The tests that AND joins in a predicate, if each is of this simple kind. */
  public static Optional<List<Condition>> allOf(Table table, String predicate) {
    List<Optional<Condition>> parts =
        Tokens.of(predicate).unwrapped().split("and").stream()
            .map(part -> parse(table, part.unwrapped()))
            .toList();
    return parts.stream().allMatch(Optional::isPresent)
        ? Optional.of(parts.stream().flatMap(Optional::stream).toList())
        : Optional.empty();
  }

  public static String join(List<Condition> conditions) {
    return conditions.stream().map(Condition::toString).collect(joining(" AND "));
  }

  /** Whether it names a value, which a statement in pg_stat_statements does not show. */
  public boolean hasValue() {
    return !operator.startsWith("IS");
  }

  @Override
  public String toString() {
    return operator.equals("NOT")
        ? "NOT " + column
        : (column + " " + operator + " " + value.map(Quoting::literal).orElse("")).strip();
  }

  private static Optional<Condition> parse(Table table, Tokens test) {
    boolean negated = test.get(0).is("not");
    int at = test.find("=", "<>", "!=", "is");
    Tokens name = uncast(test.slice(negated ? 1 : 0, at));
    Optional<Column> column =
        name.size() == 1 && name.get(0).isName()
            ? table.column(name.get(0).name())
            : Optional.empty();
    Tokens value = uncast(test.from(at + 1));
    if (at == test.size()) {
      return column.map(found -> new Condition(found, negated ? "NOT" : "", Optional.empty()));
    }
    if (negated
        || (test.get(at).is("is")
            ? value.size() > 2
            : value.size() != 1 || !value.get(0).isLiteral())) {
      return Optional.empty();
    }
    return column.map(
        found ->
            test.get(at).is("is")
                ? new Condition(
                    found, test.from(at).text().toUpperCase(Locale.ROOT), Optional.empty())
                : new Condition(
                    found, test.get(at).is("=") ? "=" : "<>", Optional.of(value.get(0).value())));
  }

  private static Tokens uncast(Tokens operand) {
    Tokens bare = operand.unwrapped();
    int cast = bare.find("::");
    return cast < bare.size() && bare.afterType(cast + 1) == bare.size()
        ? bare.slice(0, cast).unwrapped()
        : bare;
  }
}
