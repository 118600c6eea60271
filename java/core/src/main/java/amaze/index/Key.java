package amaze.index;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Expression;
import amaze.sql.Token;
import amaze.sql.Tokens;
import java.util.List;
import java.util.Optional;

/**
 * One key of an index.
 *
 * @param sql a column's quoted name, or an expression
 * @param column the column, unless it is an expression
 * @param options its collation and operator class, where they are not the default
 */
public record Key(
    String sql, Optional<Column> column, String options, boolean descending, boolean nullsFirst) {

  public static Key of(String sql, Optional<Column> column) {
    return new Key(sql, column, "", false, false);
  }

  public static Key of(Column column) {
    return of(column, false, false);
  }

  public static Key of(Column column, boolean descending, boolean nullsFirst) {
    return new Key(column.sql(), Optional.of(column), "", descending, nullsFirst);
  }

  /**
   * The column that an expression is, if an index on that column can serve it. Such an index serves
   * no cast but one that only relabels its values, as from varchar to text or from a domain.
   */
  public static Optional<Column> plainColumn(Expression value, Table table) {
    if (value.is(Expression.Syntax.CAST)) {
      return plainColumn(value.left(), table)
          .filter(column -> relabels(column.type(), value.name()));
    }
    return value.is(Expression.Syntax.COLUMN) ? table.column(value.name()) : Optional.empty();
  }

  /** The table's columns that it is or names. */
  public List<Column> columns(Table table) {
    return column
        .map(List::of)
        .orElseGet(
            () ->
                Tokens.of(sql).list().stream()
                    .filter(Token::isName)
                    .flatMap(token -> table.column(token.name()).stream())
                    .distinct()
                    .toList());
  }

  /** In ascending order, with this operator class. */
  public Key with(String operatorClass) {
    return new Key(sql, column, operatorClass, false, false);
  }

  public boolean servesPatterns() {
    return options.endsWith("_pattern_ops");
  }

  /** The order in which a backward scan reads this key. */
  public Key reversed() {
    return new Key(sql, column, options, !descending, !nullsFirst);
  }

  /** Whether it finds the same rows as another key, in whatever order. */
  public boolean searchesLike(Key other) {
    return sql.equals(other.sql) && options.equals(other.options);
  }

  @Override
  public String toString() {
    return sql
        + (options.isEmpty() ? "" : " " + options)
        + (descending ? " DESC" : "")
        + (nullsFirst == descending ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  /** A type's schema is printed only where it is not on the search path. */
  private static boolean relabels(String from, String to) {
    return from.equals(to)
        || from.endsWith("." + to)
        || to.endsWith("." + from)
        || (from + " to " + to).matches("character varying to text|cidr to inet|reg\\w+ to oid");
  }
}
