package amaze.llm;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reply schemas, in the subset that every provider's structured output takes. */
public final class Schemas {
  private Schemas() {}

  public static ObjectNode reply(String member, JsonNode type) {
    return reply(Map.of(member, type));
  }

  /** Every reply is an object that has all its members. */
  public static ObjectNode reply(Map<String, JsonNode> members) {
    Map<String, JsonNode> sorted = new TreeMap<>(members);
    ObjectNode schema = Json.object().put("type", "object");
    schema.putObject("properties").setAll(sorted);
    schema.set("required", Json.array(sorted.keySet()));
    return schema.put("additionalProperties", false);
  }

  public static ObjectNode oneOf(Collection<String> choices) {
    return Json.object().put("type", "string").set("enum", Json.array(choices));
  }

  /** Without a bound a small model may repeat itself until it is cut off. */
  public static ObjectNode listOf(JsonNode item, boolean mayBeEmpty, int most) {
    ObjectNode list = Json.object().put("type", "array").set("items", item);
    return (mayBeEmpty ? list : list.put("minItems", 1)).put("maxItems", most);
  }

  /** For a service that refuses bounds on a list. */
  static JsonNode unbounded(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    unbind(copy);
    return copy;
  }

  private static void unbind(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.remove(List.of("minItems", "maxItems"));
    }
    node.forEach(Schemas::unbind);
  }
}
