package amaze.agent;

import amaze.candidate.Candidate;
import amaze.llm.ChatModel;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The LLM's mind: each agent asks the model one question. The model only ever picks among ids, and
 * none of its text goes any further than this class.
 */
final class ModelAgents {
  private static final int MOST_OFFERS = 12;
  private static final int OFFERS_FOR_PLANNING = 3;

  private final ChatModel model;
  private final Briefing briefing;

  ModelAgents(ChatModel model, Briefing briefing) {
    this.model = model;
    this.briefing = briefing;
  }

  Mind mind() {
    return new Mind(
        this::plan,
        board -> choose(board, Action.SELECTION),
        board -> choose(board, Action.COMBINATION),
        this::revise,
        this::reflect);
  }

  private Action plan(Board board, Suggestion suggestion) {
    List<String> possible =
        Stream.of(Action.values()).filter(board::isPossible).map(Action::label).toList();
    String situation =
        briefing.state(board)
            + briefing.offers(
                board, "Best for Selection", board.offers(Action.SELECTION, OFFERS_FOR_PLANNING))
            + briefing.offers(
                board,
                "Best for Combination",
                board.offers(Action.COMBINATION, OFFERS_FOR_PLANNING))
            + ("\nSuggestion: " + suggestion.describe() + ".\n")
            + ("Actions on offer: " + String.join(", ", possible) + ".\n");
    JsonNode answer = ask("planning", situation, "action", oneOf(possible));
    return named(answer, Stream.of(Action.values()), Action::label, "an action");
  }

  private Candidate choose(Board board, Action action) {
    List<Move> offers = board.offers(action, MOST_OFFERS);
    List<String> ids = offers.stream().map(move -> move.candidate().id()).toList();
    String situation = briefing.situation(board) + briefing.offers(board, "On offer", offers);
    return candidate(
        ask(action.name().toLowerCase(Locale.ROOT), situation, "index", oneOf(ids)), board);
  }

  private List<Candidate> revise(Board board) {
    List<String> ids = board.chosen().stream().map(index -> board.candidate(index).id()).toList();
    ObjectNode list = Json.object().put("type", "array").set("items", oneOf(ids));
    JsonNode answer = ask("revision", briefing.situation(board), "remove", list);
    if (!answer.isArray()) {
      throw ChatModel.nonsense("its answer is not a list of indexes");
    }
    return answer.valueStream().map(id -> candidate(id, board)).distinct().toList();
  }

  private Suggestion reflect(Board board, List<Turn> turns) {
    String situation =
        briefing.state(board)
            + Briefing.section(
                "Steps so far",
                turns.stream()
                    .map(
                        turn ->
                            turn.action().label()
                                + (turn.changed() ? "" : ", changed nothing")
                                + (turn.corrected() ? ", had an invalid answer" : "")))
            + (board.isPossible(Action.SELECTION) || board.isPossible(Action.COMBINATION)
                ? "\nUseful indexes remain.\n"
                : "\nNo useful index remains.\n");
    List<String> names = Stream.of(Suggestion.values()).map(Suggestion::name).toList();
    JsonNode answer = ask("reflection", situation, "suggestion", oneOf(names));
    return named(answer, Stream.of(Suggestion.values()), Suggestion::name, "a suggestion");
  }

  /** Every reply is an object with one member. */
  private JsonNode ask(String agent, String situation, String member, JsonNode type) {
    ObjectNode schema = Json.object().put("type", "object").put("additionalProperties", false);
    schema.putArray("required").add(member);
    schema.putObject("properties").set(member, type);
    String instructions =
        Resources.text(ModelAgents.class, "team.txt")
            + "\n"
            + Resources.text(ModelAgents.class, agent + ".txt");
    return model.ask(instructions, situation.strip(), schema).path(member);
  }

  private static ObjectNode oneOf(List<String> choices) {
    return Json.object().put("type", "string").set("enum", Json.array(choices));
  }

  private static Candidate candidate(JsonNode answer, Board board) {
    return named(answer, board.problem().candidates().stream(), Candidate::id, "a candidate");
  }

  private static <T> T named(
      JsonNode answer, Stream<T> choices, Function<T, String> name, String what) {
    return choices
        .filter(choice -> name.apply(choice).equalsIgnoreCase(answer.asText().strip()))
        .findFirst()
        .orElseThrow(() -> ChatModel.nonsense("its answer is not " + what));
  }
}
