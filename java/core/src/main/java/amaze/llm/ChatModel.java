package amaze.llm;

import com.fasterxml.jackson.databind.JsonNode;

/** A language model that answers one question with one JSON object. */
public interface ChatModel {
  /** Tokens, as the service counted them. */
  record Usage(int input, int output) {
    public static final Usage NONE = new Usage(0, 0);
  }

  /**
   * The reply, which the service was asked to keep to a JSON schema and may not have.
   *
   * @throws AmazeException with MODEL_UNAVAILABLE or MODEL_NONSENSE
   */
  JsonNode ask(String instructions, String situation, JsonNode schema);

  /** The tokens spent since this was last called, on failed questions too. */
  Usage takeUsage();
}
