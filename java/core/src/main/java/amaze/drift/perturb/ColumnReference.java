package amaze.drift.perturb;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.sql.Token;
import java.util.regex.Pattern;

/** A column of one of a block's tables, under the name that the table has there. */
record ColumnReference(Token alias, Table table, Column column) {
  private static final Pattern NUMBER =
      Pattern.compile("smallint|integer|bigint|numeric|real|double precision");
  private static final Pattern TEXT = Pattern.compile("text|character|character varying");

  String sql() {
    return alias.text() + "." + column.sql();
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
