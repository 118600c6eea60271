package amaze.llm;

import amaze.spi.AmazeException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/**
 * Where the model is, and what it may be told.
 *
 * @param url empty where no model is set. Then there is no network traffic at all
 * @param keyFile the file with the API key, or empty for an endpoint that needs none
 * @param caFile certificates to trust in place of Java's, or empty
 * @param proxy an HTTP proxy's URL, or empty
 * @param sendValues whether the model may see values from tables, and literals
 * @param hideNames whether it gets aliases for the names of tables and columns
 * @param context the tokens of one prompt and its reply
 * @param maxTokens the tokens of all prompts and replies of a run
 */
public record LlmSettings(
    String url,
    String model,
    String provider,
    String keyFile,
    String caFile,
    String proxy,
    boolean sendValues,
    boolean hideNames,
    Duration timeout,
    int context,
    int maxTokens) {
  public static final int USUAL_CONTEXT = 8192;
  public static final int USUAL_MAX_TOKENS = 200_000;
  public static final int LEAST_CONTEXT = 2048;

  public static LlmSettings of(JsonNode json) {
    LlmSettings settings =
        new LlmSettings(
            json.path("url").asText("").strip(),
            json.path("model").asText(""),
            json.path("provider").asText("openai"),
            json.path("api_key_file").asText(""),
            json.path("ca_file").asText(""),
            json.path("proxy").asText("").strip(),
            isOn(json.path("send_values").asText("off")),
            isOn(json.path("hide_names").asText("off")),
            Duration.ofMillis(json.path("timeout_ms").asLong(30_000)),
            json.path("context").asInt(USUAL_CONTEXT),
            json.path("max_tokens").asInt(USUAL_MAX_TOKENS));
    if (settings.context < LEAST_CONTEXT || settings.maxTokens < 1) {
      throw AmazeException.invalid(
          "the limits on the model's tokens are too low",
          "Set amaze.llm_context to "
              + LEAST_CONTEXT
              + " or more, and amaze.llm_max_tokens above 0.");
    }
    return settings;
  }

  public boolean isSet() {
    return !url.isEmpty();
  }

  /** The URLs may hold passwords. */
  @Override
  public String toString() {
    return model;
  }

  private static boolean isOn(String value) {
    return value.equals("on") || value.equals("true");
  }
}
