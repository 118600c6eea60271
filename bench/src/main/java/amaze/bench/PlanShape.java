package amaze.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.regex.Pattern;

/** A plan without its estimates, and with each index named by its definition. */
public final class PlanShape {
  private static final Pattern ESTIMATE =
      Pattern.compile("(Startup|Total) Cost|Plan (Rows|Width)|Planned Partitions|Estimated .*");

  private PlanShape() {}

  public static String of(JsonNode plan, Map<String, String> definitions) {
    JsonNode copy = plan.deepCopy();
    strip(copy, definitions);
    return copy.toString();
  }

  private static void strip(JsonNode node, Map<String, String> definitions) {
    if (node instanceof ObjectNode object) {
      object.properties().removeIf(field -> ESTIMATE.matcher(field.getKey()).matches());
      String definition = definitions.get(object.path("Index Name").asText());
      if (definition != null) {
        object.put("Index Name", definition);
      }
    }
    node.forEach(child -> strip(child, definitions));
  }
}
