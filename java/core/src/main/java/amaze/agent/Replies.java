package amaze.agent;

import amaze.candidate.Candidate;
import amaze.llm.ChatModel;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the choices in a model's reply. */
final class Replies {
  private Replies() {}

  /** A server that ignores the schema may let one id stand for a list. */
  static List<Candidate> candidates(JsonNode answer, AgentState state) {
    if (!answer.isArray() && !answer.isTextual()) {
      throw ChatModel.nonsense("its answer is not a list of indexes");
    }
    return (answer.isArray() ? answer.valueStream() : Stream.of(answer))
        .map(id -> oneOf(id, state.problem().candidates(), Candidate::id, "a candidate"))
        .distinct()
        .toList();
  }

  /** Anthropic may change the case of a choice. */
  static <T> T oneOf(JsonNode answer, List<T> choices, Function<T, String> name, String what) {
    return choices.stream()
        .filter(choice -> name.apply(choice).equalsIgnoreCase(answer.asText().strip()))
        .findFirst()
        .orElseThrow(() -> ChatModel.nonsense("its answer is not " + what));
  }
}
