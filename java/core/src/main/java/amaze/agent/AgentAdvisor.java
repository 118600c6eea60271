package amaze.agent;

import amaze.advisor.Advisor;
import amaze.advisor.Problem;
import amaze.agent.search.SetSearch;
import amaze.host.AmazeException;
import amaze.host.Deadline;
import amaze.index.Index;
import amaze.llm.LlmSettings;
import amaze.llm.OpenAiChat;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The advisor named amaze. The built-in mind always works first, so that there is an answer at the
 * time limit and a yardstick for the model. A weak or absent model so costs little.
 */
public final class AgentAdvisor implements Advisor {
  /** The share of the built-in set's saving that a model's set must reach. */
  private static final double GOOD_ENOUGH = 0.9;

  /** The built-in mind stops by itself, since each of its steps gains time or bans an index. */
  private static final int BUILT_IN_STEPS = 5_000;

  private final Optional<LlmSettings> llm;

  public AgentAdvisor(Optional<LlmSettings> llm) {
    this.llm = llm;
  }

  @Override
  public Advice advise(Problem problem) {

    SetSearch search = new SetSearch(problem, List.of(), Set.of());
    Board board = new Board(problem, search.best());
    Consultation agents = new Consultation(Optional.empty(), problem.deadline(), problem.events());
    new AgentLoop(board, agents).run(BUILT_IN_STEPS);
    Advice builtIn =
        new Advice(board.chosen(), agents.steps(), search.wasCutShort(), search.curve());
    if (llm.isEmpty() || builtIn.indexes().isEmpty()) {
      return builtIn;
    }
    Optional<OpenAiChat> connected = connect(llm.get(), problem);
    if (connected.isEmpty()) {
      return builtIn;
    }
    try (OpenAiChat chat = connected.get()) {
      Mind mind = new ModelAgents(chat, new Briefing(problem, llm.get().sendValues())).mind();
      Advice advice =
          withModel(
              problem, new Consultation.Model(llm.get().model(), chat, mind), builtIn.indexes());
      return new Advice(advice.indexes(), advice.steps(), builtIn.cutShort(), builtIn.curve());
    }
  }

  private static Optional<OpenAiChat> connect(LlmSettings settings, Problem problem) {
    try {

      return Optional.of(new OpenAiChat(settings, modelDeadline(problem)));
    } catch (AmazeException failure) {
      problem
          .events()
          .warning(
              failure.message() + ", so the built-in mind has chosen", failure.hint().orElse(null));
      return Optional.empty();
    }
  }

  /** The built-in mind needs a little time after the model, to fill what is left of the budget. */
  private static Deadline modelDeadline(Problem problem) {
    return problem.deadline().share(0.9);
  }

  private static Advice withModel(Problem problem, Consultation.Model model, List<Index> builtIn) {
    Board board = new Board(problem, builtIn);
    Consultation agents =
        new Consultation(Optional.of(model), modelDeadline(problem), problem.events());
    AgentLoop loop = new AgentLoop(board, agents);
    loop.run(problem.limits().maxSteps());

    agents.dismissModel();
    agents.note("the built-in mind fills what is left of the budget");
    loop.run(BUILT_IN_STEPS);

    WhatIf whatIf = problem.whatIf();
    double reached = whatIf.saving(board.chosen()) / whatIf.saving(builtIn);
    if (reached >= GOOD_ENOUGH) {
      return new Advice(board.chosen(), agents.steps());
    }
    List<Index> kept = builtIn.stream().filter(index -> !board.wasRemoved(index)).toList();
    boolean replace = whatIf.saving(kept) > whatIf.saving(board.chosen());
    String verdict =
        "the model's indexes predict "
            + Phrases.percent(reached)
            + " of the built-in mind's saving"
            + (replace
                ? ", so the built-in mind's are returned, less those that revision removed"
                : ", because revision removed indexes that the built-in mind would keep");
    agents.note(verdict);
    problem
        .events()
        .notice(
            verdict,
            "amaze_steps() shows what the model did. Unset amaze.llm_url to do without it.");
    return new Advice(replace ? kept : board.chosen(), agents.steps());
  }
}
