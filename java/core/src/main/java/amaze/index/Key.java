package amaze.index;

import amaze.catalog.Column;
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
}
