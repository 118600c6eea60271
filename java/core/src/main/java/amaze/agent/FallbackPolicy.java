package amaze.agent;

import amaze.advisor.Step;
import amaze.llm.Conversation;
import amaze.llm.PromptRecord;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Puts each question to the model, if there is one, and to the built-in mind when that fails. It
 * records which mind made each step.
 */
final class FallbackPolicy {
  /** After this many failures in a row the model is not asked again. */
  private static final int MOST_SILENCES = 2;

  private static final int MOST_FAILURES = 5;

  /** The conversation, and the agents that hold it. */
  record Model(Conversation conversation, AgentPolicy mind) {}

  /**
   * An answer that has passed the guards, and how the history describes it.
   *
   * @param correction what they have left out of it
   */
  record Answer<T>(T value, String description, Optional<String> correction) {
    Answer(T value, String description) {
      this(value, description, Optional.empty());
    }
  }

  private final EventListener events;
  private final Deadline deadline;
  private final List<Step> steps = new ArrayList<>();
  private Optional<Model> model;
  private Optional<AgentPolicy> fallback;
  private int number;
  private int failures;
  private int failuresInARow;

  /** The deputy takes the steps that the model does not. Without one they are not taken. */
  FallbackPolicy(
      Optional<Model> model,
      Optional<AgentPolicy> fallback,
      Deadline deadline,
      EventListener events) {
    this.model = model;
    this.fallback = fallback;
    this.deadline = deadline;
    this.events = events;
  }

  List<Step> steps() {
    return List.copyOf(steps);
  }

  int failures() {
    return failures;
  }

  /** Starts the next turn, and gives its number. */
  int nextTurn() {
    return ++number;
  }

  void handOverToBuiltIn() {
    model = Optional.empty();
    fallback = Optional.of(SearchReplayPolicy.MIND);
  }

  /** Records something that the guards did by themselves. */
  void note(String action) {
    steps.add(Step.builtIn(number, "guard", action));
  }

  <T> Optional<T> ask(String agent, Function<AgentPolicy, Answer<T>> question) {
    if (model.isPresent() && deadline.passed()) {
      events.notice(
          "the time limit ended the model's work"
              + (fallback.isPresent() ? ", and the built-in mind has finished it" : ""),
          "Raise time_limit.");
      model = Optional.empty();
    }
    Optional<PromptRecord> unsent = Optional.empty();
    if (model.isPresent()) {
      Model asked = model.get();
      try {
        Answer<T> answer = question.apply(asked.mind());
        record(agent, asked, answer.description(), answer.correction());
        failuresInARow = 0;
        return Optional.of(answer.value());
      } catch (AmazeException failure) {
        if (failure.is(SqlState.MODEL_NOT_ASKED)) {
          unsent = asked.conversation().take();
        } else if (failure.is(
            SqlState.MODEL_NONSENSE, SqlState.MODEL_UNAVAILABLE, SqlState.MODEL_SPENT)) {
          record(agent, asked, Step.NOT_TAKEN, Optional.of(failure.message()));
          warn(agent, failure);
        } else {
          throw failure;
        }
      }
    }
    if (fallback.isEmpty() && unsent.isEmpty()) {
      return Optional.empty();
    }
    Answer<T> answer = question.apply(fallback.orElse(SearchReplayPolicy.FALLBACK));
    steps.add(
        new Step(number, agent, Optional.empty(), answer.description(), Optional.empty(), unsent));
    return Optional.of(answer.value());
  }

  private void record(String agent, Model asked, String action, Optional<String> correction) {
    Conversation conversation = asked.conversation();
    steps.add(
        new Step(
            number,
            agent,
            Optional.of(conversation.model()),
            action,
            correction,
            conversation.take()));
  }

  private void warn(String agent, AmazeException failure) {
    failures++;
    boolean givingUp =
        failure.is(SqlState.MODEL_SPENT)
            || ++failuresInARow
                >= (failure.is(SqlState.MODEL_UNAVAILABLE) ? MOST_SILENCES : MOST_FAILURES);
    events.warning(
        "the model failed as " + agent + " agent in step " + number + ": " + failure.message(),
        (fallback.isPresent()
                ? "The built-in mind takes this step"
                : "With fill off, nobody takes this step")
            + (givingUp ? " and all the rest." : ".")
            + failure.hint().map(hint -> " " + hint).orElse(""));
    if (givingUp) {
      model = Optional.empty();
    }
  }
}
