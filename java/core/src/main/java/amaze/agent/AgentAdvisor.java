package amaze.agent;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.llm.Conversation;
import amaze.llm.ModelSource;
import amaze.llm.PromptRedactor;
import amaze.search.ConfigurationSearch;
import amaze.search.RiskPolicy;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The advisor named amaze. The built-in policy always works first, so that there is an answer at
 * the time limit and a yardstick for the model. A weak or absent model so costs little.
 */
public record AgentAdvisor(Optional<ModelSource> source, AblationOptions ablation)
    implements Advisor {
  /** The share of the built-in set's saving that a model's set must reach. */
  private static final double GOOD_ENOUGH = 0.9;

  /** The built-in policy stops by itself, since each of its steps gains time or bans an index. */
  private static final int BUILT_IN_STEPS = 5_000;

  /** In the step that says that the safety net has replaced the model's set. */
  public static final String NET_USED = "so the built-in policy's are returned";

  @Override
  public Advice advise(TuningProblem problem) {

    ConfigurationSearch search = new ConfigurationSearch(problem, List.of(), Set.of());
    List<Index> best = search.best();
    AgentState state = new AgentState(problem, best);
    FallbackPolicy policy = new FallbackPolicy(state, Optional.empty(), true);
    new AgentLoop(state, policy).run(BUILT_IN_STEPS);
    // The loop only records steps. It cannot change the answer, even if the time limit ends it.
    Advice builtIn = new Advice(best, policy.steps(), search.wasCutShort(), search.curve());
    if (source.isEmpty() || builtIn.indexes().isEmpty()) {
      return builtIn;
    }
    Conversation conversation;
    try {
      conversation = source.get().open(modelDeadline(problem), problem.events());
    } catch (AmazeException failure) {
      if (!ablation.fill()) {
        throw failure;
      }
      problem
          .events()
          .warning(
              failure.message() + ", so the built-in policy has chosen",
              failure.hint().orElse(null));
      return builtIn;
    }
    try (conversation) {
      PromptBuilder prompts =
          new PromptBuilder(
              problem,
              new PromptRedactor(source.get().settings(), problem.workload().tables()),
              ablation);

      Advice advice =
          withModel(
              problem,
              new FallbackPolicy.Model(conversation, prompts, modelDeadline(problem)),
              builtIn.indexes());
      return new Advice(advice.indexes(), advice.steps(), builtIn.cutShort(), builtIn.curve());
    }
  }

  /**
   * The built-in policy needs a little time after the model, to fill what is left of the budget.
   */
  private static Deadline modelDeadline(TuningProblem problem) {
    return problem.deadline().share(0.9);
  }

  private Advice withModel(TuningProblem problem, FallbackPolicy.Model model, List<Index> builtIn) {
    AgentState state = new AgentState(problem, builtIn);
    FallbackPolicy policy = new FallbackPolicy(state, Optional.of(model), ablation.fill());
    AgentLoop loop = new AgentLoop(state, policy);
    if (ablation.oneCall()) {
      loop.runInOneCall();
    } else {
      loop.run(problem.limits().maxSteps());
    }
    if (ablation.fill()) {
      policy.handOverToBuiltIn();
      policy.note("the built-in policy fills what is left of the budget");
      loop.run(BUILT_IN_STEPS);
    }

    RiskPolicy risk = new RiskPolicy(problem.whatIf());
    if (risk.saving(state.chosen()) >= GOOD_ENOUGH * risk.saving(builtIn)
        || !ablation.safetyNet()) {
      return new Advice(state.chosen(), policy.steps());
    }
    List<Index> kept = builtIn.stream().filter(index -> !state.wasRemoved(index)).toList();
    boolean replace = risk.saving(kept) > risk.saving(state.chosen());
    double reached = problem.whatIf().saving(state.chosen()) / problem.whatIf().saving(builtIn);
    String verdict =
        "the model's indexes predict "
            + Phrases.percent(reached)
            + " of the built-in policy's saving"
            + (reached >= GOOD_ENOUGH ? " at a higher risk" : "")
            + (replace
                ? ", " + NET_USED + ", less those that revision removed"
                : ", because revision removed indexes that the built-in policy would keep");
    policy.note(verdict);
    problem
        .events()
        .notice(
            verdict,
            "amaze_steps() shows what the model did. Unset amaze.llm_url to do without it.");
    return new Advice(replace ? kept : state.chosen(), policy.steps());
  }
}
