package amaze.search;

import amaze.advisor.FrontierPoint;
import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.search.ParetoFrontier.Point;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the best index configuration within a problem's limits, by a {@link StagedSearch} over its
 * candidates. Unless the time limit cuts in, a larger budget never predicts less.
 */
public final class ConfigurationSearch {
  /** The curve goes this far past the budget, or as far again. */
  private static final long OUTLOOK_BYTES = 1L << 30;

  private final TuningProblem problem;
  private final long budget;
  private final CandidateIds ids;
  private final long allBytes;
  private final WhatIfChecker checker;
  private final StagedSearch search;
  private boolean cutShort;

  /** Every configuration has the pinned indexes, and none of the banned. */
  public ConfigurationSearch(TuningProblem problem, List<Index> pinned, Set<Index> banned) {
    this.problem = problem;
    this.budget = problem.limits().budget().value();
    this.ids = new CandidateIds(problem, pinned, banned);
    this.allBytes = problem.reserved(ids.all()).value();
    this.checker = new WhatIfChecker(problem, ids, pinned);
    this.search =
        new StagedSearch(
            checker,
            checker.evaluate(pinned),
            problem.limits().maxIndexes(),
            allBytes,
            new RiskPolicy(problem.whatIf()).toleratedRisk());
  }

  /** Runs the search. The indexes that could save most come first. */
  public List<Index> best() {
    cutShort = !search.run(budget, problem.deadline());
    return answer();
  }

  /** The same for the budget alone, starting from these indexes. It is much quicker. */
  public List<Index> improve(List<Index> start) {
    return improve(start, List.of());
  }

  /** The same, and also from other sets, which need not be good as they stand. */
  public List<Index> improve(List<Index> start, Collection<List<Index>> others) {
    search.improve(
        checker.evaluate(known(start)),
        others.stream().map(set -> ids.numbered(known(set))).toList(),
        budget,
        problem.deadline());
    return answer();
  }

  private List<Index> known(List<Index> set) {
    return set.stream().filter(ids.all()::contains).toList();
  }

  /** What the search maximises, for a set of its candidates that the planner then checks. */
  public double objective(List<Index> set) {
    return checker.check(List.of(ids.numbered(set)), false).get(0).score().objective();
  }

  private List<Index> answer() {
    List<Index> best = ids.indexes(search.frontier().answer(budget).configuration());
    RiskPolicy risk = new RiskPolicy(problem.whatIf());
    Map<Index, Double> most = new HashMap<>();
    best.forEach(
        index -> most.put(index, risk.net(problem.whatIf().seen().bestEffect(index, risk))));
    return best.stream()
        .sorted(Comparator.comparing(index -> -most.getOrDefault(index, 0.0)))
        .toList();
  }

  /** After {@link #best}: checked configurations, smallest first. None saves less than the last. */
  public List<FrontierPoint> offers() {
    List<FrontierPoint> offers = new ArrayList<>();
    for (Point point : search.frontier().answers(0, Long.MAX_VALUE)) {
      FrontierPoint next = describe(point, true);
      offers.removeIf(earlier -> !next.reserved().exceeds(earlier.reserved()));
      offers.add(next);
    }
    return offers;
  }

  /** The offers, and then what the plans seen suggest for larger budgets. */
  public List<FrontierPoint> curve() {
    List<FrontierPoint> curve = offers();
    long end = Math.min(allBytes, budget + Math.max(budget, OUTLOOK_BYTES));
    long from = Math.max(StagedSearch.FIRST_STAGE_BYTES, budget);
    if (from < end && !cutShort && !problem.deadline().isNear()) {
      for (Point point : search.extrapolate(from, end)) {
        FrontierPoint last = curve.get(curve.size() - 1);
        FrontierPoint next = describe(point, false);
        if (point.score().bytes() > budget
            && next.reserved().exceeds(last.reserved())
            && next.milliseconds() > last.milliseconds()) {
          curve.add(next);
        }
      }
    }
    return curve;
  }

  /** Whether it has left stages out, to keep the time limit. */
  public boolean wasCutShort() {
    return cutShort;
  }

  private FrontierPoint describe(Point point, boolean checked) {
    List<Index> indexes = ids.indexes(point.configuration());
    return new FrontierPoint(
        indexes, problem.reserved(indexes), point.score().predicted(), checked);
  }
}
