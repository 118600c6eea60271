package amaze.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A map in a file that only grows, a line of JSON for each entry. The last line of a key counts,
 * and a line that a crash cut short does not.
 */
public final class JsonLinesStore<T> {
  public static final ObjectMapper MAPPER =
      new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

  private final Path file;
  private final Map<String, T> entries = new LinkedHashMap<>();
  private boolean torn;

  public JsonLinesStore(Path file, Class<T> type) throws IOException {
    this.file = file;
    // Files.readString would refuse half of a character.
    String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    torn = !text.isEmpty() && !text.endsWith("\n");
    for (String line : text.lines().toList()) {
      Optional<JsonNode> entry = Json.tryParse(line).filter(json -> json.hasNonNull("value"));
      if (entry.isPresent()) {
        entries.put(
            entry.get().path("key").asText(), MAPPER.treeToValue(entry.get().get("value"), type));
      }
    }
  }

  public Optional<T> get(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  public List<T> values() {
    return List.copyOf(entries.values());
  }

  public void put(String key, T value) throws IOException {
    JsonNode line = Json.object().put("key", key).set("value", MAPPER.valueToTree(value));
    Files.write(
        file,
        ((torn ? "\n" : "") + line + "\n").getBytes(UTF_8),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    torn = false;
    entries.put(key, value);
  }
}
