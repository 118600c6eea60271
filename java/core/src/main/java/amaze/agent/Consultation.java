package amaze.agent;

import amaze.advisor.Step;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.host.Events;
import amaze.host.SqlState;
import amaze.llm.ChatModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Puts each question to the model, if there is one, and to the built-in mind when that fails. It
 * records which mind made each step.
 */
final class Consultation {
  /** After this many failures in a row the model is not asked again. */
  private static final int MOST_SILENCES = 2;

  private static final int MOST_FAILURES = 5;

  /** The model, and the agents that ask it. */
  record Model(String name, ChatModel chat, Mind mind) {}

  /** An answer that has passed the guards, and how the history describes it. */
  record Answer<T>(T value, String description) {}

  private final Events events;
  private final Deadline deadline;
  private final List<Step> steps = new ArrayList<>();
  private Optional<Model> model;
  private int number;
  private int failures;
  private int failuresInARow;

  Consultation(Optional<Model> model, Deadline deadline, Events events) {
    this.model = model;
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

  void dismissModel() {
    model = Optional.empty();
  }

  /** Records something that the guards did by themselves. */
  void note(String action) {
    steps.add(Step.builtIn(number, "guard", action));
  }

  <T> T ask(String agent, Function<Mind, Answer<T>> question) {
    if (model.isPresent() && deadline.passed()) {
      events.notice(
          "the time limit ended the model's work, and the built-in mind has finished it",
          "Raise time_limit.");
      dismissModel();
    }
    if (model.isPresent()) {
      Model asked = model.get();
      try {
        Answer<T> answer = question.apply(asked.mind());
        record(agent, asked, answer.description(), Optional.empty());
        failuresInARow = 0;
        return answer.value();
      } catch (AmazeException failure) {
        if (!failure.is(SqlState.MODEL_NONSENSE, SqlState.MODEL_UNAVAILABLE)) {
          throw failure;
        }
        record(agent, asked, "not taken", Optional.of(failure.message()));
        warn(agent, failure);
      }
    }
    Answer<T> answer = question.apply(CostRules.MIND);
    steps.add(Step.builtIn(number, agent, answer.description()));
    return answer.value();
  }

  private void record(String agent, Model asked, String action, Optional<String> correction) {
    steps.add(
        new Step(
            number,
            agent,
            Optional.of(asked.name()),
            action,
            correction,
            asked.chat().takeUsage()));
  }

  private void warn(String agent, AmazeException failure) {
    failures++;
    boolean givingUp =
        ++failuresInARow
            >= (failure.is(SqlState.MODEL_UNAVAILABLE) ? MOST_SILENCES : MOST_FAILURES);
    events.warning(
        "the model failed as " + agent + " agent in step " + number + ": " + failure.message(),
        (givingUp
                ? "The built-in mind takes this step and all the rest."
                : "The built-in mind takes this step.")
            + failure.hint().map(hint -> " " + hint).orElse(""));
    if (givingUp) {
      dismissModel();
    }
  }
}
