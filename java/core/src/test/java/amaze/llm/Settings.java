package amaze.llm;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Settings as a host would send them. */
final class Settings {
  private Settings() {}

  /** Names and values, in turn. */
  static LlmSettings of(String... pairs) {
    ObjectNode json = Json.object().put("model", "m");
    for (int i = 0; i < pairs.length; i += 2) {
      json.put(pairs[i], pairs[i + 1]);
    }
    return LlmSettings.of(json);
  }

  static Prompt prompt(String question) {
    JsonNode schema =
        Schemas.reply("indexes", Schemas.listOf(Schemas.oneOf(List.of("i1")), false, 1));
    return new Prompt("selection", "rules", "columns\n", question, schema, Map.of("i1", "t (a)"));
  }
}
