package amaze.agent;

import amaze.advisor.Step;
import amaze.llm.Conversation;
import amaze.llm.PromptRecord;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Puts each agent's question to the model, if there is one, and falls back on the built-in policy
 * when that fails. It records which of them made each step.
 */
final class FallbackPolicy {
  /** After this many failures in a row the model is not asked again. */
  private static final int MOST_SILENCES = 2;

  private static final int MOST_FAILURES = 5;

  record Model(Conversation conversation, PromptBuilder prompts, Deadline deadline) {}

  private final AgentState state;
  private final EventListener events;
  private final List<Step> steps = new ArrayList<>();
  private Optional<Model> model;
  private final boolean fallsBack;
  private boolean forModel;
  private int number;
  private int failures;
  private int failuresInARow;

  /**
   * @param fallsBack whether the built-in policy takes the steps that the model does not
   */
  FallbackPolicy(AgentState state, Optional<Model> model, boolean fallsBack) {
    this.state = state;
    this.events = state.problem().events();
    this.model = model;
    this.fallsBack = fallsBack;
    this.forModel = model.isPresent();
  }

  List<Step> steps() {
    return List.copyOf(steps);
  }

  int failures() {
    return failures;
  }

  /** Starts the next iteration, and gives its number. */
  int nextStep() {
    return ++number;
  }

  void handOverToBuiltIn() {
    model = Optional.empty();
    forModel = false;
  }

  /** Records something that the guards did by themselves. */
  void note(String action) {
    steps.add(Step.builtIn(number, "guard", action));
  }

  /** Gives the answer that has been applied, if any has. */
  <T> Optional<T> ask(Agent<T> agent) {
    if (model.isPresent() && model.get().deadline().passed()) {
      events.notice(
          "the time limit ended the model's work"
              + (fallsBack ? ", and the built-in policy has finished it" : ""),
          "Raise time_limit.");
      model = Optional.empty();
    }
    Optional<PromptRecord> unsent = Optional.empty();
    if (model.isPresent()) {
      Model asked = model.get();
      try {
        JsonNode reply =
            asked.conversation().ask(room -> agent.prompt(state, asked.prompts(), room));
        T answer = agent.read(reply, state);
        record(agent, asked, agent.apply(answer, state));
        failuresInARow = 0;
        return Optional.of(answer);
      } catch (AmazeException failure) {
        if (failure.is(SqlState.MODEL_NOT_ASKED)) {
          unsent = asked.conversation().take();
        } else if (failure.is(
            SqlState.MODEL_NONSENSE, SqlState.MODEL_UNAVAILABLE, SqlState.MODEL_SPENT)) {
          record(agent, asked, new Agent.Outcome(Step.NOT_TAKEN, Optional.of(failure.message())));
          warn(agent.role(), failure);
        } else {
          throw failure;
        }
      }
    }
    if (!fallsBack && unsent.isEmpty()) {
      return Optional.empty();
    }
    T answer = agent.decide(state, forModel);
    String action = agent.apply(answer, state).description();
    steps.add(new Step(number, agent.role(), Optional.empty(), action, Optional.empty(), unsent));
    return Optional.of(answer);
  }

  private void record(Agent<?> agent, Model asked, Agent.Outcome outcome) {
    Conversation conversation = asked.conversation();
    steps.add(
        new Step(
            number,
            agent.role(),
            Optional.of(conversation.model()),
            outcome.description(),
            outcome.correction(),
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
        (fallsBack
                ? "The built-in policy takes this step"
                : "With fill off, nobody takes this step")
            + (givingUp ? " and all the rest." : ".")
            + failure.hint().map(hint -> " " + hint).orElse(""));
    if (givingUp) {
      model = Optional.empty();
    }
  }
}
