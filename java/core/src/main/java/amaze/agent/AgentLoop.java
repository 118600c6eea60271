package amaze.agent;

import amaze.advisor.Step;
import amaze.agent.ReflectionAgent.Suggestion;
import amaze.index.Index;
import amaze.llm.Conversation;
import amaze.llm.PromptRecord;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Algorithm 1 of the AMAZe paper (Li et al.): plan, act, reflect, until the plan is to stop. A step
 * in which the model fails changes nothing.
 */
final class AgentLoop {
  /** After this many failures in a row the model is not asked again. */
  private static final int MOST_SILENCES = 2;

  private static final int MOST_FAILURES = 5;

  private final AgentState state;
  private final PromptBuilder prompts;
  private final Conversation conversation;
  private final Deadline deadline;
  private final List<Step> steps;
  private final Consumer<List<Index>> judge;
  private final EventListener events;
  private int failuresInARow;
  private boolean ended;
  private boolean isPreview;
  private int tokens;

  AgentLoop(
      AgentState state,
      Conversation conversation,
      Deadline deadline,
      List<Step> steps,
      Consumer<List<Index>> judge) {
    this.state = state;
    this.prompts = new PromptBuilder(state);
    this.conversation = conversation;
    this.deadline = deadline;
    this.steps = steps;
    this.judge = judge;
    this.events = state.problem().events();
  }

  void run() {
    if (state.ablation().oneCall()) {
      act(IndexAgent.ONE_CALL, Step.next(steps));
      return;
    }
    Suggestion suggestion = Suggestion.NONE;
    int most = state.problem().limits().maxSteps();
    int dearest = 0;
    for (int turn = 1; turn <= most && !ended; turn++) {
      events.progress("choosing indexes", turn, 0);
      int before = tokens;
      int number = Step.next(steps);
      Optional<Optional<IndexAgent>> plan = ask(new PlanningAgent(suggestion), number);
      if (isPreview) {
        PlanningAgent.possible(state).forEach(action -> ask(action, number));
        ask(new ReflectionAgent(), number);
        return;
      } else if (plan.isEmpty()) {
        suggestion = Suggestion.S2;
      } else if (plan.get().isEmpty()) {
        return;
      } else {
        act(plan.get().get(), number);
        dearest = Math.max(dearest, tokens - before);
        if (turn < most && !prompts.allows(tokens, dearest)) {
          Step.note(steps, "guard", "another step would exceed the tokens of a run");
          return;
        } else if (turn < most) {
          suggestion = ask(new ReflectionAgent(), Step.next(steps) - 1).orElse(Suggestion.NONE);
        }
      }
    }
  }

  private void act(IndexAgent agent, int number) {
    List<Index> before = state.chosen();
    ask(agent, number);
    judge.accept(state.chosen());
    state.remember(agent.label(), before);
  }

  /** Gives the answer that has been taken, if any has. */
  private <T> Optional<T> ask(Agent<T> agent, int number) {
    if (!ended && deadline.passed()) {
      events.notice("the time limit ended the model's work", "Raise time_limit.");
      ended = true;
    }
    if (ended) {
      return Optional.empty();
    }
    try {
      JsonNode reply = conversation.ask(room -> agent.prompt(state, prompts.draft(agent, room)));
      Agent.Outcome<T> outcome = agent.apply(reply, state);
      record(agent, number, outcome.description(), String.join("; ", outcome.refusals()));
      failuresInARow = 0;
      return Optional.of(outcome.answer());
    } catch (AmazeException failure) {
      if (failure.is(SqlState.MODEL_NOT_ASKED)) {
        isPreview = true;
        record(agent, number, "sent nothing", "");
      } else if (failure.is(
          SqlState.MODEL_NONSENSE, SqlState.MODEL_UNAVAILABLE, SqlState.MODEL_SPENT)) {
        record(agent, number, Step.NOT_TAKEN, failure.message());
        warn(agent.role() + " agent in step " + number, failure);
      } else {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private void record(Agent<?> agent, int number, String action, String correction) {
    Optional<PromptRecord> exchange = conversation.take();
    tokens += exchange.map(each -> each.prompt().estimatedTokens()).orElse(0);
    steps.add(
        new Step(
            number,
            agent.role(),
            Optional.of(conversation.model()).filter(any -> !isPreview),
            action,
            Optional.of(correction).filter(text -> !text.isEmpty()),
            exchange));
  }

  private void warn(String where, AmazeException failure) {
    ended =
        failure.is(SqlState.MODEL_SPENT)
            || ++failuresInARow
                >= (failure.is(SqlState.MODEL_UNAVAILABLE) ? MOST_SILENCES : MOST_FAILURES);
    events.warning(
        "the model failed as " + where + ": " + failure.message(),
        (ended ? "It is not asked again." : "This step changes nothing.")
            + failure.hint().map(hint -> " " + hint).orElse(""));
  }
}
