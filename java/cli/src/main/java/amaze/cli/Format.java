package amaze.cli;

import static java.util.stream.Collectors.joining;

import amaze.command.Result;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** How the command prints rows. */
enum Format {
  TABLE,
  SQL,
  JSON;

  String render(Result result) {
    return switch (this) {
      case TABLE -> TextTable.render(result);
      case SQL ->
          result.rows().stream().map(row -> row.path("ddl").asText() + "\n").collect(joining());
      case JSON -> json(result);
    };
  }

  /** An array of objects, each with every column. */
  private static String json(Result result) {
    ArrayNode rows = Json.array();
    for (ObjectNode row : result.rows()) {
      ObjectNode object = rows.addObject();
      result.columns().forEach(column -> object.set(column, row.get(column)));
    }
    return rows.toPrettyString() + "\n";
  }
}
