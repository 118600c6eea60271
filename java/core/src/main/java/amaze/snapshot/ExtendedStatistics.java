package amaze.snapshot;

import amaze.db.Database;
import amaze.db.ExecutionRole;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * One object of CREATE STATISTICS.
 *
 * @param dimensions its columns and then its expressions. The file names each by its place here,
 *     from 0
 */
record ExtendedStatistics(Row row, List<Dimension> dimensions) {
  /**
   * A column or an expression.
   *
   * @param number a column's, or -1, -2 and so on
   * @param name a column's, or the expression
   */
  record Dimension(int number, String name, String sql) {}

  static List<ExtendedStatistics> in(Database database) {
    return database.query(ScratchDatabase.sql("extended.sql")).stream()
        .map(ExtendedStatistics::of)
        .toList();
  }

  private static ExtendedStatistics of(Row row) {
    List<Dimension> dimensions = new ArrayList<>();
    for (JsonNode column : row.json("columns")) {
      dimensions.add(
          new Dimension(
              column.path("number").asInt(),
              column.path("name").asText(),
              column.path("sql").asText()));
    }
    int number = 0;
    for (String expression : Json.texts(row.json("expressions"))) {
      dimensions.add(new Dimension(--number, expression, expression));
    }
    return new ExtendedStatistics(row, dimensions);
  }

  /** The OID of a dimension's type. The planner may run its functions, so this needs a sandbox. */
  String type(Dimension dimension, Sandbox sandbox) {
    return sandbox.text(
        ExecutionRole.of(sandbox.session().caller().role()),
        "SELECT pg_typeof((SELECT "
            + dimension.sql()
            + " FROM "
            + row.text("sql")
            + " LIMIT 0))::oid");
  }
}
