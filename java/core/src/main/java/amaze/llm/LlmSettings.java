package amaze.llm;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where the model is.
 *
 * @param keyFile the file with the API key, or empty for an endpoint that needs none
 * @param sendValues whether the model may see values from tables
 */
public record LlmSettings(
    String url,
    String model,
    String provider,
    String keyFile,
    boolean sendValues,
    Duration timeout) {

  /** None where no URL is set. Then there is no network traffic at all. */
  public static Optional<LlmSettings> of(JsonNode json) {
    return Optional.of(json.path("url").asText("").strip())
        .filter(url -> !url.isEmpty())
        .map(
            url ->
                new LlmSettings(
                    url,
                    json.path("model").asText(""),
                    json.path("provider").asText("openai"),
                    json.path("api_key_file").asText(""),
                    List.of("on", "true").contains(json.path("send_values").asText()),
                    Duration.ofMillis(json.path("timeout_ms").asLong(30_000))));
  }
}
