package amaze.agent;

import amaze.llm.ChatModel;
import amaze.llm.Prompt;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/**
 * One agent of section 6 of the AMAZe paper (Li et al.).
 *
 * @param <T> its answer
 */
interface Agent<T> {
  /**
   * An answer that has been taken.
   *
   * @param description for the history
   * @param refusals what the guards have left out of it
   */
  record Outcome<T>(T answer, String description, List<String> refusals) {}

  /** Its name in the history. The resource of this name, with .txt, holds its instructions. */
  String role();

  Prompt prompt(AgentState state, PromptBuilder.Draft draft);

  /**
   * None of the reply's text goes any further than this. It throws {@link ChatModel#nonsense} where
   * the guards refuse the whole answer.
   */
  Outcome<T> apply(JsonNode reply, AgentState state);

  /** Anthropic may change the case of a choice. */
  static <C> C oneOf(JsonNode answer, List<C> choices, Function<C, String> name, String what) {
    return choices.stream()
        .filter(choice -> name.apply(choice).equalsIgnoreCase(answer.asText().strip()))
        .findFirst()
        .orElseThrow(() -> ChatModel.nonsense("its answer is not " + what));
  }
}
