package amaze.agent;

import amaze.llm.Prompt;
import amaze.llm.Schemas;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;

/** Looks at the iterations so far, and advises the next planning. */
record ReflectionAgent(List<Iteration> iterations) implements Agent<Suggestion> {
  private static final int STEPS_RECALLED = 5;

  /**
   * One finished iteration of the loop.
   *
   * @param changed whether the configuration is another than before
   * @param corrected whether some answer in it had to be replaced
   */
  record Iteration(Action<?> action, boolean changed, boolean corrected) {
    String describe() {
      return action.label()
          + (changed ? "" : ", changed nothing")
          + (corrected ? ", had an invalid answer" : "");
    }
  }

  @Override
  public String role() {
    return "reflection";
  }

  @Override
  public Suggestion decide(AgentState state, boolean forModel) {
    Iteration last = iterations.get(iterations.size() - 1);
    if (last.corrected()) {
      return Suggestion.S2;
    }
    if (!last.changed()) {
      return Suggestion.S1;
    }
    return state.stillToAdd().isEmpty() ? Suggestion.NONE : Suggestion.S3;
  }

  @Override
  public Prompt prompt(AgentState state, PromptBuilder prompts, int room) {
    PromptBuilder.Draft draft = prompts.draft(this, state, room, false);
    List<Iteration> last =
        iterations.subList(Math.max(0, iterations.size() - STEPS_RECALLED), iterations.size());
    draft.text().list("Last steps", last, Iteration::describe, 1, 0);
    boolean done = state.stillToAdd().isEmpty();
    draft.text().line(done ? "No useful index remains." : "Useful indexes remain.");
    List<String> names = Stream.of(Suggestion.values()).map(Suggestion::name).toList();
    return draft.prompt("suggestion", Schemas.oneOf(names), List.of());
  }

  @Override
  public Suggestion read(JsonNode reply, AgentState state) {
    return Replies.oneOf(
        reply.path("suggestion"), List.of(Suggestion.values()), Suggestion::name, "a suggestion");
  }

  @Override
  public Outcome apply(Suggestion suggestion, AgentState state) {
    return new Outcome(suggestion.describe());
  }
}
