package amaze.agent;

import amaze.candidate.Candidate;
import amaze.llm.ChatModel;
import amaze.llm.Conversation;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The LLM's mind: each agent asks the model one question. The model only ever picks among ids, and
 * none of its text goes any further than this class.
 */
final class LlmPolicy {
  private final Conversation conversation;
  private final PromptBuilder prompts;
  private final boolean oneCall;

  LlmPolicy(Conversation conversation, PromptBuilder prompts, boolean oneCall) {
    this.conversation = conversation;
    this.prompts = prompts;
    this.oneCall = oneCall;
  }

  AgentPolicy mind() {
    return new AgentPolicy(this::plan, this::choose, this::choose, this::revise, this::reflect);
  }

  private Action plan(AgentState state, Suggestion suggestion) {
    JsonNode answer = conversation.ask(room -> prompts.planning(state, suggestion, room));
    return named(answer.path("action"), Stream.of(Action.values()), Action::label, "an action");
  }

  private List<Candidate> choose(AgentState state, List<Action> actions) {
    String agent = oneCall ? AgentLoop.ONE_CALL : actions.get(0).agent();
    List<Candidate> chosen =
        candidates(
            conversation.ask(room -> prompts.choice(agent, state, actions, room)).path("indexes"),
            state);
    if (chosen.isEmpty()) {
      throw ChatModel.nonsense("it chose no index");
    }
    return chosen;
  }

  private List<Candidate> revise(AgentState state) {
    return candidates(
        conversation.ask(room -> prompts.revision(state, room)).path("remove"), state);
  }

  private Suggestion reflect(AgentState state, List<LoopIteration> turns) {
    JsonNode answer = conversation.ask(room -> prompts.reflection(state, turns, room));
    return named(
        answer.path("suggestion"),
        Stream.of(Suggestion.values()),
        Suggestion::name,
        "a suggestion");
  }

  /** A server that ignores the schema may let one id stand for a list. */
  private static List<Candidate> candidates(JsonNode answer, AgentState state) {
    if (!answer.isArray() && !answer.isTextual()) {
      throw ChatModel.nonsense("its answer is not a list of indexes");
    }
    return (answer.isArray() ? answer.valueStream() : Stream.of(answer))
        .map(id -> named(id, state.problem().candidates().stream(), Candidate::id, "a candidate"))
        .distinct()
        .toList();
  }

  /** Anthropic may change the case of a choice. */
  private static <T> T named(
      JsonNode answer, Stream<T> choices, Function<T, String> name, String what) {
    return choices
        .filter(choice -> name.apply(choice).equalsIgnoreCase(answer.asText().strip()))
        .findFirst()
        .orElseThrow(() -> ChatModel.nonsense("its answer is not " + what));
  }
}
