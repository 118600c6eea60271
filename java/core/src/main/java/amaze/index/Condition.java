package amaze.index;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Expression;
import amaze.sql.Expression.Syntax;
import amaze.sql.Quoting;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A simple term of an index's predicate, on one column.
 *
 * @param operator a comparison with a value, an IS test, NOT, or none for a boolean alone
 */
public record Condition(Column column, String operator, Optional<String> value) {
  /** The terms that AND joins in a predicate, if each is of this simple kind. */
  static Optional<List<Condition>> allOf(Table table, String predicate) {
    List<Expression> tests = Tokens.of(predicate).expression().conjuncts();
    List<Condition> simple = tests.stream().flatMap(test -> of(table, test).stream()).toList();
    return simple.size() == tests.size() ? Optional.of(simple) : Optional.empty();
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

  private static Optional<Condition> of(Table table, Expression test) {
    Expression value = test.right().is(Syntax.CAST) ? test.right().left() : test.right();
    boolean compares = test.isComparison() && value.isLiteral();
    boolean unary = test.is(Syntax.NOT, Syntax.IS) && test.arguments().size() == 1;
    String operator = compares || unary ? test.name().toUpperCase(Locale.ROOT) : "";
    return Key.plainColumn(compares || unary ? test.left() : test, table)
        .map(
            column ->
                new Condition(column, operator, Optional.of(value.name()).filter(any -> compares)));
  }
}
