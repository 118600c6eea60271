package amaze.agent;

import amaze.agent.ReflectionAgent.Suggestion;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses which agent works next, or none, which ends the loop. */
record PlanningAgent(Suggestion suggestion) implements Agent<Optional<IndexAgent>> {
  static final List<IndexAgent> ACTIONS =
      List.of(IndexAgent.SELECTION, IndexAgent.COMBINATION, IndexAgent.REVISION);

  static List<IndexAgent> possible(AgentState state) {
    return ACTIONS.stream().filter(action -> action.isPossible(state)).toList();
  }

  @Override
  public String role() {
    return "planning";
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder.Draft draft) {
    if (suggestion != Suggestion.NONE) {
      draft.line("Suggestion: " + suggestion.advice + ".");
    }
    List<String> labels = choices(state).stream().map(PlanningAgent::label).toList();
    draft.line("Actions on offer: " + String.join(", ", labels) + ".");
    return draft.prompt(Map.of("action", Schemas.oneOf(labels)));
  }

  @Override
  public Outcome<Optional<IndexAgent>> apply(JsonNode reply, AgentState state) {
    Optional<IndexAgent> choice =
        Agent.oneOf(
            reply.path("action"), choices(state), PlanningAgent::label, "an action on offer");
    return new Outcome<>(choice, label(choice), List.of());
  }

  private static List<Optional<IndexAgent>> choices(AgentState state) {
    return Stream.concat(
            possible(state).stream().map(Optional::of), Stream.of(Optional.<IndexAgent>empty()))
        .toList();
  }

  private static String label(Optional<IndexAgent> choice) {
    return choice.map(IndexAgent::label).orElse("Stop");
  }
}
