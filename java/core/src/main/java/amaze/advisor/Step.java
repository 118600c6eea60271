package amaze.advisor;

import amaze.llm.ChatModel;
import java.util.Optional;

/**
 * One thing that one agent did.
 *
 * @param number the turn of the loop
 * @param model the model that answered, unless the built-in mind did
 * @param correction why the answer was not taken, if it was not
 */
public record Step(
    int number,
    String agent,
    Optional<String> model,
    String action,
    Optional<String> correction,
    ChatModel.Usage usage) {

  public static Step builtIn(int number, String agent, String action) {
    return new Step(
        number, agent, Optional.empty(), action, Optional.empty(), ChatModel.Usage.NONE);
  }

  public String mind() {
    return model.isPresent() ? "llm" : "built-in";
  }
}
