package amaze.cli.mcp;

import amaze.ingest.MigrationFiles;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * A tool of tools.json. No argument reaches the engine, and no column leaves it, that is not there.
 */
record Tool(String name, JsonNode definition) {
  private static final JsonNode FILE = Json.parse(Resources.text(Tool.class, "tools.json"));

  static List<Tool> all() {
    return FILE.path("tools")
        .propertyStream()
        .map(each -> new Tool(each.getKey(), each.getValue()))
        .toList();
  }

  static String instructions() {
    return FILE.path("instructions").asText();
  }

  boolean needsDatabase() {
    return definition.path("needs_database").asBoolean();
  }

  List<String> columns() {
    return Json.texts(definition.path("columns"));
  }

  /** As tools/list gives it. */
  ObjectNode describe() {
    ObjectNode tool = Json.object().put("name", name);
    tool.set("title", definition.get("title"));
    tool.set("description", definition.get("description"));
    tool.putObject("annotations")
        .put("readOnlyHint", true)
        .put("destructiveHint", false)
        .put("idempotentHint", true)
        .put("openWorldHint", false);
    ObjectNode input =
        tool.putObject("inputSchema").put("type", "object").put("additionalProperties", false);
    input.set("required", Json.array(Json.texts(definition.path("required"))));
    ObjectNode properties = input.putObject("properties");
    Stream.of(names("arguments"), names("options"), List.of("limit", "offset"))
        .flatMap(List::stream)
        .forEach(each -> properties.set(each, FILE.path("arguments").required(each)));
    ObjectNode output = FILE.path("answer").deepCopy();
    ObjectNode row = output.withObject("/properties/rows/items/properties");
    columns().forEach(each -> row.set(each, FILE.path("columns").required(each)));
    return tool.set("outputSchema", output);
  }

  /** The engine's request, for arguments that have passed the input schema. */
  ObjectNode request(JsonNode given) {
    ObjectNode request = Json.object().put("command", name);
    ObjectNode arguments = request.putObject("arguments");
    copy(given, names("arguments"), arguments);
    copy(given, names("options"), arguments.putObject("options"));
    if (given.has("migration")) {
      arguments.set(
          "migration", MigrationFiles.statements("migration", given.get("migration").asText()));
    }
    ArrayNode written = request.putArray("confidential");
    written(given).forEach(written::add);
    return request;
  }

  /** The SQL among the arguments. */
  static List<String> written(JsonNode given) {
    return Stream.concat(
            Stream.of("queries", "indexes").flatMap(each -> Json.texts(given.path(each)).stream()),
            Stream.of(given.path("migration").asText("")))
        .toList();
  }

  private static void copy(JsonNode given, List<String> names, ObjectNode target) {
    for (String each : names) {
      JsonNode value =
          given.has(each) ? given.get(each) : FILE.path("arguments").path(each).get("default");
      if (value != null) {
        target.set(each, value);
      }
    }
  }

  private List<String> names(String list) {
    return Json.texts(definition.path(list));
  }
}
