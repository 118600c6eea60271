package amaze.agent;

import amaze.llm.ChatModel;
import amaze.llm.Prompt;
import amaze.llm.Schemas;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Chooses which agent works next, or none, which ends the loop. */
record PlanningAgent(Suggestion suggestion) implements Agent<Optional<Action<?>>> {
  static final List<Action<?>> ACTIONS =
      List.of(IndexAgent.SELECTION, IndexAgent.COMBINATION, new RevisionAgent());

  @Override
  public String role() {
    return "planning";
  }

  /** The best configuration's indexes are added in their order, before any other work. */
  @Override
  public Optional<Action<?>> decide(AgentState state, boolean forModel) {
    if (suggestion != Suggestion.S1 && !state.stillToAdd().isEmpty()) {
      return Optional.of(IndexAgent.of(state.stillToAdd().get(0)));
    }
    return ACTIONS.stream().filter(action -> action.isDue(state)).findFirst();
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder prompts, int room) {
    PromptBuilder.Draft draft = prompts.draft(this, state, room, false);
    List<Optional<Action<?>>> possible =
        choices().stream().filter(choice -> isPossible(choice, state)).toList();
    if (suggestion != Suggestion.NONE) {
      draft.text().line("Suggestion: " + suggestion.advice() + ".");
    }
    draft
        .text()
        .list(
            "Actions on offer",
            possible,
            choice ->
                label(choice)
                    + choice
                        .filter(any -> !prompts.ablation().rawWorkload())
                        .map(action -> action.prospect(state, prompts))
                        .orElse(""),
            1,
            0);
    return draft.prompt(
        "action", Schemas.oneOf(possible.stream().map(PlanningAgent::label).toList()), List.of());
  }

  @Override
  public Optional<Action<?>> read(JsonNode reply, AgentState state) {
    return Replies.oneOf(reply.path("action"), choices(), PlanningAgent::label, "an action");
  }

  @Override
  public Outcome apply(Optional<Action<?>> choice, AgentState state) {
    if (!isPossible(choice, state)) {
      throw ChatModel.nonsense("it chose " + label(choice) + ", which has nothing left to do");
    }
    return new Outcome(label(choice));
  }

  private static List<Optional<Action<?>>> choices() {
    List<Optional<Action<?>>> choices = new ArrayList<>();
    ACTIONS.forEach(action -> choices.add(Optional.of(action)));
    choices.add(Optional.empty());
    return choices;
  }

  private static boolean isPossible(Optional<Action<?>> choice, AgentState state) {
    return choice.isEmpty() || choice.get().isPossible(state);
  }

  private static String label(Optional<Action<?>> choice) {
    return choice.map(Action::label).orElse("Stop");
  }
}
