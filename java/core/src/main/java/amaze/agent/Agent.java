package amaze.agent;

import amaze.llm.Prompt;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/**
 * One agent of section 6 of the AMAZe paper (Li et al.). The built-in policy or a model gives its
 * answer, and either must pass the guards of {@link AgentState}.
 *
 * @param <T> its answer
 */
interface Agent<T> {
  /**
   * How the history describes an answer.
   *
   * @param correction what the guards have left out of it
   */
  record Outcome(String description, Optional<String> correction) {
    Outcome(String description) {
      this(description, Optional.empty());
    }
  }

  /** Its name in the history. The resource of this name, with .txt, holds its instructions. */
  String role();

  /**
   * The built-in policy's answer.
   *
   * @param forModel whether it stands in for a model, which has few steps
   */
  T decide(AgentState state, boolean forModel);

  /** The question to a model, in at most so many tokens. */
  Prompt prompt(AgentState state, PromptBuilder prompts, int room);

  /** A model only ever picks among ids and names. None of its text goes any further than this. */
  T read(JsonNode reply, AgentState state);

  /** It throws {@link amaze.llm.ChatModel#nonsense} where the guards refuse the whole answer. */
  Outcome apply(T answer, AgentState state);
}
