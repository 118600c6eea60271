package amaze.advisor;

import amaze.llm.ChatModel;
import amaze.llm.PromptRecord;
import java.util.List;
import java.util.Optional;

/**
 * One thing that one agent did.
 *
 * @param number the turn of the loop
 * @param model the model that answered, unless the built-in policy did
 * @param correction why the answer, or a part of it, was not taken
 * @param exchange what a model was asked, or in a preview would have been
 */
public record Step(
    int number,
    String agent,
    Optional<String> model,
    String action,
    Optional<String> correction,
    Optional<PromptRecord> exchange) {
  /** The action of a model's answer of which nothing could be used. */
  public static final String NOT_TAKEN = "not taken";

  /** The agent of the step which says that only a trial may keep the indexes of its run. */
  public static final String TRIAL = "trial";

  public static Step builtIn(int number, String agent, String action) {
    return new Step(number, agent, Optional.empty(), action, Optional.empty(), Optional.empty());
  }

  /** The number after that of the last step. */
  public static int next(List<Step> steps) {
    return steps.isEmpty() ? 1 : steps.get(steps.size() - 1).number() + 1;
  }

  /** Adds a step that no model took. */
  public static void note(List<Step> steps, String agent, String action) {
    steps.add(builtIn(next(steps), agent, action));
  }

  public String mind() {
    return model.isPresent() ? "llm" : "built-in";
  }

  public ChatModel.Usage usage() {
    return exchange.map(PromptRecord::usage).orElse(ChatModel.Usage.NONE);
  }
}
