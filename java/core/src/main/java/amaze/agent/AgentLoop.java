package amaze.agent;

import amaze.agent.ReflectionAgent.Iteration;
import amaze.index.Index;
import amaze.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Algorithm 1 of the AMAZe paper (Li et al.): plan, act, reflect, until the plan is to stop. */
record AgentLoop(AgentState state, FallbackPolicy policy) {
  private static final Duration OVERTIME = Duration.ofMillis(500);

  void run(int maxSteps) {
    // Past the deadline the loop goes on with the plans that it has, but only for a moment.
    Deadline overtime =
        Deadline.after(
            Collections.max(List.of(Duration.ZERO, state.problem().deadline().remaining()))
                .plus(OVERTIME));
    List<Iteration> iterations = new ArrayList<>();
    Suggestion suggestion = Suggestion.NONE;
    while (iterations.size() < maxSteps && !overtime.passed()) {
      state.problem().events().progress("choosing indexes", policy.nextStep(), 0);
      List<Index> before = state.chosen();
      int failuresBefore = policy.failures();

      Optional<Action<?>> action =
          policy.ask(new PlanningAgent(suggestion)).orElse(Optional.empty());
      if (action.isEmpty()) {
        return;
      }
      policy.ask(action.get());
      iterations.add(
          new Iteration(
              action.get(), !state.chosen().equals(before), policy.failures() > failuresBefore));
      suggestion = policy.ask(new ReflectionAgent(iterations)).orElse(Suggestion.NONE);
    }
  }

  /** The paper's ablation of the loop. */
  void runInOneCall() {
    policy.nextStep();
    policy.ask(IndexAgent.ONE_CALL);
  }
}
