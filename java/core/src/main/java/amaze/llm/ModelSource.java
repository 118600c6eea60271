package amaze.llm;

import amaze.spi.Deadline;
import amaze.spi.EventListener;
import java.util.Optional;
import java.util.function.Function;

/**
 * Who answers a run's questions, and what they may be told.
 *
 * @param opener makes the model, which must be done by a deadline
 */
public record ModelSource(LlmSettings settings, Function<Deadline, ChatModel> opener) {
  /** None where no URL is set. */
  public static Optional<ModelSource> of(LlmSettings settings) {
    return settings.isSet()
        ? Optional.of(new ModelSource(settings, deadline -> new HttpChat(settings, deadline)))
        : Optional.empty();
  }

  public Conversation open(Deadline deadline, EventListener events) {
    return new Conversation(opener.apply(deadline), settings, events);
  }
}
