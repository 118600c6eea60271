package amaze.search;

import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.search.ParetoFrontier.Point;
import amaze.whatif.BatchPlanner;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.WhatIf;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The search's questions, put to PostgreSQL's planner. */
final class WhatIfChecker implements StagedSearch.Checker {
  private static final int FEW_CALLS = 2_000;

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final CandidateIds ids;
  private final List<Index> pinned;
  private final CandidateProber prober;
  private int checked;

  WhatIfChecker(TuningProblem problem, CandidateIds ids, List<Index> pinned) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.ids = ids;
    this.pinned = pinned;
    this.prober = new CandidateProber(problem, ids.all());
  }

  @Override
  public PlanCostMatrix plansSeen(long bytes) {
    return ids.matrix(bytes);
  }

  @Override
  public void probe(BitSet configuration, long bytes, int count) {
    problem.events().progress("checking sets of indexes", checked, 0);
    if (count > 0) {
      prober.probe(ids.indexes(configuration), bytes, count);
    }
  }

  @Override
  public List<Point> check(List<BitSet> configurations, boolean leaveOneOut) {
    checked += configurations.size();
    List<List<Index>> proposed = configurations.stream().map(ids::indexes).toList();
    new BatchPlanner(whatIf).settle(proposed);
    // Any of them may become an answer, whose near ties must then be known.
    proposed.forEach(prober::planWithFewer);
    return proposed.stream()
        .map(indexes -> evaluate(planned(leaveOneOut ? withoutNeedless(indexes) : indexes)))
        .toList();
  }

  @Override
  public BitSet withoutRegressions(BitSet configuration) {
    List<Index> indexes = ids.indexes(configuration);
    return ids.numbered(
        new RegressionRepair(whatIf, prober).of(indexes, problem.reserved(indexes).value()));
  }

  @Override
  public Score rescore(BitSet configuration) {
    return evaluate(ids.indexes(configuration)).score();
  }

  @Override
  public boolean isCheap() {
    return whatIf.workload().isSmall() && problem.server().planner().calls() < FEW_CALLS;
  }

  @Override
  public double workloadMilliseconds() {
    return whatIf.workload().milliseconds();
  }

  /** Leaves out the indexes that no plan uses. */
  Point evaluate(List<Index> proposed) {
    Set<Index> used = new HashSet<>(pinned);
    whatIf
        .effect(List.of(), proposed)
        .changes()
        .forEach(change -> used.addAll(change.after().used().keySet()));
    List<Index> indexes = proposed.stream().filter(used::contains).toList();
    BitSet configuration = ids.numbered(indexes);
    ConfigurationDelta delta = whatIf.effect(List.of(), indexes);
    RiskPolicy risk = new RiskPolicy(whatIf);
    return new Point(
        configuration,
        new Score(
            risk.net(delta)
                - risk.nearTiePenalties(delta, new HashSet<>(indexes))
                - ids.penalties(configuration),
            delta.net(),
            problem.reserved(indexes).value(),
            indexes.size()));
  }

  /**
   * An index looks needed until a plan without it has been seen. Two may stand in for each other.
   */
  private List<Index> withoutNeedless(List<Index> indexes) {
    List<Index> kept = new ArrayList<>(indexes);
    for (Index index : indexes) {
      if (!pinned.contains(index)
          && BenefitThreshold.objection(index, whatIf.marginal(index, kept), problem).isPresent()) {
        kept.remove(index);
      }
    }
    return kept;
  }

  /** No answer may rest on a plan that the time limit has left unknown: it could be far slower. */
  private List<Index> planned(List<Index> indexes) {
    List<Index> known = problem.deadline().passed() ? whatIf.seen().settledPart(indexes) : indexes;
    return known.containsAll(pinned) ? known : pinned;
  }
}
