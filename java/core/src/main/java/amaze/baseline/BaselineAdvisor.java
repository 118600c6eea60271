package amaze.baseline;

import amaze.advisor.Advisor;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import amaze.catalog.Table;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A published heuristic as an advisor. It chooses without amaze's candidates, time model or plan
 * cache, which only describe its answer afterwards.
 *
 * @param wanted the tables that may get an index
 * @param width the most columns in one index
 * @param interaction whether indexes are costed together, as they are in every published method
 */
public record BaselineAdvisor(
    Heuristic heuristic, Predicate<Table> wanted, int width, SizeSource sizes, boolean interaction)
    implements Advisor {
  public static final int USUAL_WIDTH = 2;

  /** The shares of the time limit by which the search, and then cutting its set down, must end. */
  private static final double SEARCH_BY = 0.85;

  private static final double CUT_DOWN_BY = 0.93;

  private static final String NO_AGENT = "none";

  @Override
  public Advice advise(TuningProblem problem) {
    HeuristicRun run = HeuristicRun.of(problem, sizes, wanted, width);
    if (!interaction) {
      run.ignoreInteraction();
    }
    Deadline deadline = problem.deadline();
    HeuristicRun.Outcome outcome =
        run.run(heuristic, deadline.share(SEARCH_BY)::passed, deadline.share(CUT_DOWN_BY)::passed);

    int calls = problem.server().planner().calls();
    List<Index> indexes =
        described(List.copyOf(IndexTransformations.sorted(outcome.indexes())), problem);
    run.note(
        ("returns " + Phrases.indexes(indexes.size()) + ", which count as ")
            + (new Bytes(run.remaining().size(indexes)) + " of the budget, after ")
            + (calls + " planner calls"));
    problem.sizes().prepare(indexes, problem.events());
    List<Step> steps = new ArrayList<>();
    for (String note : run.notes()) {
      steps.add(Step.builtIn(steps.size() + 1, NO_AGENT, heuristic.name() + " " + note));
    }
    return new Advice(
        indexes, steps, outcome.cutShort() || indexes.size() < outcome.indexes().size(), List.of());
  }

  /**
   * The rows say which plans use an index, and past the deadline no plan is made. So those under
   * the whole set come first. If even they are too late, an index that none was seen to use is left
   * out, since nothing true could be said of it.
   */
  static List<Index> described(List<Index> indexes, TuningProblem problem) {
    WhatIf whatIf = problem.whatIf();
    problem.workload().planned().forEach(statement -> whatIf.estimate(statement, indexes));
    return problem.deadline().passed()
        ? indexes.stream()
            .filter(index -> whatIf.users(index, indexes).findAny().isPresent())
            .toList()
        : indexes;
  }
}
