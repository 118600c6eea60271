package amaze.llm;

import amaze.host.AmazeException;
import amaze.host.SqlState;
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

  /**
   * The failure for an answer that cannot be taken, whether it is malformed or a guard refuses it.
   */
  static AmazeException nonsense(String why) {
    return new AmazeException(SqlState.MODEL_NONSENSE, why, null);
  }

  /** The tokens spent since this was last called, on failed questions too. */
  Usage takeUsage();
}
