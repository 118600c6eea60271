package amaze.drift.perturb;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Quoting;
import amaze.sql.Token;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A column of one of a block's tables or views, under the name that the relation has there.
 *
 * @param name the column's own, or the one that a view gives it
 */
record ColumnReference(Token alias, String name, Table table, Column column) {
  private static final Pattern NUMBER =
      Pattern.compile("smallint|integer|bigint|numeric|real|double precision");
  private static final Pattern TEXT = Pattern.compile("text|character|character varying");

  static Stream<ColumnReference> allOf(Table table) {
    return table.columns().stream()
        .map(column -> new ColumnReference(Token.END, column.name(), table, column));
  }

  ColumnReference in(Token relation) {
    return new ColumnReference(relation, name, table, column);
  }

  String sql() {
    return alias.text() + "." + (name.equals(column.name()) ? column.sql() : Quoting.name(name));
  }

  String word() {
    return table.name() + "." + column.name();
  }

  /** Whether PostgreSQL has this aggregate for its type. */
  boolean suits(String aggregate) {
    String type = column.type();
    boolean number = NUMBER.matcher(type).matches();
    return switch (aggregate) {
      case "count" -> true;
      case "min", "max" ->
          number
              || TEXT.matcher(type).matches()
              || type.equals("date")
              || type.matches("time.*zone");
      default -> number;
    };
  }
}
