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
final class ModelAgents {
  private final Conversation conversation;
  private final Briefing briefing;
  private final boolean oneCall;

  ModelAgents(Conversation conversation, Briefing briefing, boolean oneCall) {
    this.conversation = conversation;
    this.briefing = briefing;
    this.oneCall = oneCall;
  }

  Mind mind() {
    return new Mind(this::plan, this::choose, this::choose, this::revise, this::reflect);
  }

  private Action plan(Board board, Suggestion suggestion) {
    JsonNode answer = conversation.ask(room -> briefing.planning(board, suggestion, room));
    return named(answer.path("action"), Stream.of(Action.values()), Action::label, "an action");
  }

  private List<Candidate> choose(Board board, List<Action> actions) {
    String agent = oneCall ? AgentLoop.ONE_CALL : actions.get(0).agent();
    List<Candidate> chosen =
        candidates(
            conversation.ask(room -> briefing.choice(agent, board, actions, room)).path("indexes"),
            board);
    if (chosen.isEmpty()) {
      throw ChatModel.nonsense("it chose no index");
    }
    return chosen;
  }

  private List<Candidate> revise(Board board) {
    return candidates(
        conversation.ask(room -> briefing.revision(board, room)).path("remove"), board);
  }

  private Suggestion reflect(Board board, List<Turn> turns) {
    JsonNode answer = conversation.ask(room -> briefing.reflection(board, turns, room));
    return named(
        answer.path("suggestion"),
        Stream.of(Suggestion.values()),
        Suggestion::name,
        "a suggestion");
  }

  /** A server that ignores the schema may let one id stand for a list. */
  private static List<Candidate> candidates(JsonNode answer, Board board) {
    if (!answer.isArray() && !answer.isTextual()) {
      throw ChatModel.nonsense("its answer is not a list of indexes");
    }
    return (answer.isArray() ? answer.valueStream() : Stream.of(answer))
        .map(id -> named(id, board.problem().candidates().stream(), Candidate::id, "a candidate"))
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
