package amaze.agent;

import static java.util.stream.Collectors.joining;

import amaze.agent.FallbackPolicy.Answer;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.llm.ChatModel;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Algorithm 1 of the AMAZe paper (Li et al.): plan, act, reflect, until the plan is to stop. */
final class AgentLoop {
  static final String ONE_CALL = "one-call";

  private static final Duration OVERTIME = Duration.ofMillis(500);

  private final AgentState state;
  private final FallbackPolicy agents;

  AgentLoop(AgentState state, FallbackPolicy agents) {
    this.state = state;
    this.agents = agents;
  }

  void run(int maxSteps) {
    // Past the deadline the loop goes on with the plans that it has, but only for a moment.
    Deadline overtime =
        Deadline.after(
            Collections.max(List.of(Duration.ZERO, state.problem().deadline().remaining()))
                .plus(OVERTIME));
    List<LoopIteration> turns = new ArrayList<>();
    Suggestion suggestion = Suggestion.NONE;
    while (turns.size() < maxSteps && !overtime.passed()) {
      state.problem().events().progress("choosing indexes", agents.nextTurn(), 0);
      List<Index> before = state.chosen();
      int failuresBefore = agents.failures();

      Action action = plan(suggestion).orElse(Action.STOP);
      switch (action) {
        case SELECTION -> add(action.agent(), AgentPolicy::selection, List.of(action));
        case COMBINATION -> add(action.agent(), AgentPolicy::combination, List.of(action));
        case REVISION -> agents.ask("revision", policy -> remove(policy.revision().revise(state)));
        case STOP -> {
          return;
        }
      }
      turns.add(
          new LoopIteration(
              action, !state.chosen().equals(before), agents.failures() > failuresBefore));
      suggestion = reflect(turns).orElse(Suggestion.NONE);
    }
  }

  /** The paper's ablation of the loop. */
  void runInOneCall() {
    agents.nextTurn();
    add(ONE_CALL, AgentPolicy::selection, List.of(Action.SELECTION, Action.COMBINATION));
  }

  private Optional<Action> plan(Suggestion suggestion) {
    return agents.ask(
        "planning",
        policy -> {
          Action action = policy.planning().plan(state, suggestion);
          if (!state.isPossible(action)) {
            throw ChatModel.nonsense(
                "it chose " + action.label() + ", which has nothing left to do");
          }
          return new Answer<>(action, action.label());
        });
  }

  private void add(
      String agent, Function<AgentPolicy, AgentPolicy.Selection> role, List<Action> actions) {
    agents.ask(agent, policy -> add(actions, role.apply(policy).choose(state, actions)));
  }

  /** Each index faces the guards on top of those before it. An answer fails only if none passes. */
  private Answer<List<Candidate>> add(List<Action> actions, List<Candidate> wanted) {
    List<String> added = new ArrayList<>();
    List<String> refusals = new ArrayList<>();
    for (Candidate candidate : wanted) {
      try {
        List<Index> displaced = state.add(actions, candidate);
        added.add(
            "added "
                + candidate
                + (candidate.isSingleColumn() ? "" : " by rule " + candidate.origin())
                + (displaced.isEmpty() ? "" : ", in place of " + list(displaced.stream())));
      } catch (AmazeException refusal) {
        if (!refusal.is(SqlState.MODEL_NONSENSE)) {
          throw refusal;
        }
        refusals.add(refusal.message());
      }
    }
    if (added.isEmpty()) {
      throw ChatModel.nonsense(refusals.get(0));
    }
    return new Answer<>(
        wanted,
        String.join("; ", added),
        refusals.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", refusals)));
  }

  private Answer<List<Candidate>> remove(List<Candidate> unwanted) {
    state.remove(unwanted);
    return new Answer<>(
        unwanted,
        unwanted.isEmpty()
            ? "kept every index"
            : "removed " + list(unwanted.stream().map(Candidate::index)));
  }

  private Optional<Suggestion> reflect(List<LoopIteration> turns) {
    return agents.ask(
        "reflection",
        policy -> {
          Suggestion suggestion = policy.reflection().reflect(state, turns);
          return new Answer<>(suggestion, suggestion.describe());
        });
  }

  private static String list(Stream<Index> indexes) {
    return indexes.map(Index::definition).collect(joining(" and "));
  }
}
