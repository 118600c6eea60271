package amaze.history;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Optional;

/**
 * What the advice for an index depends on: a table's rows, and the types of the index's columns.
 */
public final class TableFingerprint {
  private static final double GROWTH = 2;
  private static final double FEW_ROWS = 1_000;

  private TableFingerprint() {}

  public static ObjectNode of(Index index) {
    ObjectNode state = Json.object().put("rows", Math.rint(index.table().storage().rows()));
    state.putArray("table").add(index.table().schema()).add(index.table().name());
    ObjectNode columns = state.putObject("columns");
    index.dependencies().forEach(column -> columns.put(column.name(), column.type()));
    return state;
  }

  /** How the table differs from a stored state. */
  public static Optional<String> change(JsonNode then, Table table) {
    for (Map.Entry<String, JsonNode> column : then.path("columns").properties()) {
      Optional<String> type = table.column(column.getKey()).map(Column::type);
      if (!type.equals(Optional.of(column.getValue().asText()))) {
        return Optional.of(
            "its column "
                + Phrases.quoted(column.getKey())
                + type.map(now -> " is now of type " + now).orElse(" is gone"));
      }
    }
    double rows = table.storage().rows();
    return Optional.of(then.path("rows").asDouble(rows))
        .filter(earlier -> hasResized(earlier, rows))
        .map(
            earlier ->
                "it has gone from "
                    + Phrases.rounded(earlier)
                    + " to "
                    + Phrases.rounded(rows)
                    + " rows");
  }

  /** Whether what was known at one number of rows says little at the other. */
  public static boolean hasResized(double then, double now) {
    return Math.max(then, now) > GROWTH * Math.min(then, now) + FEW_ROWS;
  }
}
