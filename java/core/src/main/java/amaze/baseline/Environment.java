package amaze.baseline;

import amaze.advisor.TuningProblem;
import amaze.catalog.Bytes;
import java.util.List;

/** Many workloads that are drawn from one problem's statements, and share its cache of costs. */
public final class Environment {
  private final HeuristicRun whole;

  public Environment(TuningProblem problem, SizeSource sizes, int width) {
    whole = HeuristicRun.of(problem, sizes, any -> true, width);
  }

  /** In the order of the problem's planned statements. */
  public List<Query> queries() {
    return whole.queries();
  }

  /** Some of the statements, with any number of calls. */
  public Episode start(List<Query> workload, Bytes budget) {
    return Episode.start(whole.part(workload, budget));
  }

  /** The share of their cost that a heuristic saves. */
  public double saving(Heuristic heuristic, List<Query> workload, Bytes budget) {
    HeuristicRun part = whole.part(workload, budget);
    return part.today() > 0 ? 1 - part.cost(heuristic.choose(part)) / part.today() : 0;
  }
}
