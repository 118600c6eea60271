package amaze.search;

import amaze.advisor.TuningProblem;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.whatif.BatchPlanner;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Finds out what candidates would add to the best configuration so far. The plans seen say nothing
 * of an index that has only ever been offered with other indexes, so no solver would choose it.
 */
final class CandidateProber {
  /** An optimistic benefit below this share of workload time is worth no planner call. */
  private static final double LEAST_BENEFIT = 0.0003;

  private static final double EXPENSIVE_CALL = 10;

  /** Trying a longer key in place of its prefix takes a call for each user of that prefix. */
  private static final int REPLACEMENTS = 2;

  /** A statement that could gain a 25th of the workload's time gets all rounds of a stage. */
  private static final double ROUNDS_PER_SHARE = 25;

  /** The share of workload time from which it is worth a call to see if a plan needs an index. */
  private static final double LEAST_DOUBTED_LOSS = 0.005;

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final RiskPolicy risk;
  private final List<Index> indexes;
  private final Set<Index> known;
  private final Map<Index, Integer> tries = new HashMap<>();

  CandidateProber(TuningProblem problem, List<Index> indexes) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.risk = new RiskPolicy(whatIf);
    this.indexes = indexes;
    this.known = new HashSet<>(indexes);
  }

  /** Plans this many of the top candidates of up to this size, each beside the best indexes. */
  void probe(List<Index> best, long bytes, int count) {
    tryTopCandidates(best, bytes, count);
    Set<Index> present = new LinkedHashSet<>(best);
    problem
        .server()
        .sessionPool()
        .each(
            whatIf.workload().planned(),
            statement ->
                planWithMore(statement, best, bytes, rounds(statement, present, bytes, count)));
    List<Index> replacements =
        open(present, bytes).stream()
            .filter(index -> best.stream().anyMatch(index::overlaps))
            .toList();
    for (Index replacement :
        top(replacements, index -> whatIf.seen().gain(index, present, risk), bytes, REPLACEMENTS)) {
      List<Index> swapped =
          with(best.stream().filter(other -> !replacement.overlaps(other)).toList(), replacement);
      new BatchPlanner(whatIf).settle(List.of(swapped));
    }
  }

  /**
   * Offers a statement a set and all of its own candidates of up to this size, and withdraws the
   * largest that its plan takes until it takes none. The search can then choose any of those plans.
   */
  void planWithMore(PlannedStatement statement, List<Index> set, long bytes, int rounds) {
    if (rounds <= 0) {
      return;
    }
    Set<Index> offered = new LinkedHashSet<>(set);
    whatIf.seen().indexesOf(statement).stream()
        .filter(index -> known.contains(index) && size(index) <= bytes)
        .forEach(offered::add);
    for (int round = 0; round < rounds; round++) {
      Optional<Index> largest =
          whatIf.estimate(statement, offered).used().keySet().stream()
              .filter(index -> !set.contains(index))
              .max(Comparator.comparingLong(this::size));
      if (largest.isEmpty()) {
        return;
      }
      offered.remove(largest.get());
    }
  }

  /**
   * Plans each statement without each of the indexes that it uses together, where the plans seen
   * say that this would lose much. They would say so too if the plan with fewer was never asked
   * for.
   */
  void planWithFewer(List<Index> all) {
    Map<PlannedStatement, List<Index>> relevant = whatIf.seen().byStatement(all);
    problem
        .server()
        .sessionPool()
        .each(
            whatIf.workload().planned(),
            statement -> {
              List<Index> set = relevant.getOrDefault(statement, List.of());
              PlanEstimate plan = whatIf.seen().likely(statement, set);
              for (Index index : plan.used().size() < 2 ? Set.<Index>of() : plan.used().keySet()) {
                List<Index> fewer = set.stream().filter(other -> !other.equals(index)).toList();
                double loss =
                    risk.milliseconds(statement, whatIf.seen().likely(statement, fewer))
                        - risk.milliseconds(statement, plan);
                if (whatIf.workload().share(loss)
                    >= LEAST_DOUBTED_LOSS * (statement.isExpensiveToPlan() ? EXPENSIVE_CALL : 1)) {
                  whatIf.estimate(statement, fewer);
                }
              }
            });
  }

  /** Calls go to the statements that could still gain most from indexes of up to this size. */
  private int rounds(PlannedStatement statement, Set<Index> set, long bytes, int count) {
    double fastest =
        whatIf.seen().of(statement).stream()
            .filter(
                plan ->
                    plan.used().keySet().stream()
                        .allMatch(index -> known.contains(index) && size(index) <= bytes))
            .mapToDouble(plan -> risk.milliseconds(statement, plan))
            .min()
            .orElseThrow();
    double gain = risk.milliseconds(statement, whatIf.seen().best(statement, set)) - fastest;
    return (int)
        Math.min(
            count,
            count
                * ROUNDS_PER_SHARE
                * whatIf.workload().share(gain)
                / (statement.isExpensiveToPlan() ? EXPENSIVE_CALL : 1));
  }

  private void tryTopCandidates(List<Index> best, long bytes, int count) {
    Set<Index> present = new LinkedHashSet<>(best);
    Map<Index, Map<PlannedStatement, Double>> bounds = new LinkedHashMap<>();
    List<Index> open = open(present, bytes);
    open.forEach(index -> bounds.put(index, benefitBounds(index, present)));
    List<Index> topCandidates =
        top(
            open,
            index ->
                bounds.getOrDefault(index, Map.of()).values().stream().mapToDouble(ms -> ms).sum(),
            bytes,
            count);
    problem
        .server()
        .sessionPool()
        .each(
            whatIf.workload().planned(),
            statement ->
                topCandidates.stream()
                    .filter(index -> bounds.getOrDefault(index, Map.of()).containsKey(statement))
                    .forEach(index -> whatIf.estimate(statement, with(best, index))));
  }

  private List<Index> open(Set<Index> present, long bytes) {
    return indexes.stream()
        .filter(index -> !present.contains(index) && size(index) <= bytes)
        .toList();
  }

  /** The best for their size, and less so for each time that they have been tried. */
  private List<Index> top(List<Index> open, ToDoubleFunction<Index> gain, long bytes, int count) {
    Map<Index, Double> ratios = new LinkedHashMap<>();
    for (Index index : open) {
      double milliseconds = gain.applyAsDouble(index);
      if (milliseconds >= least()) {
        ratios.put(
            index,
            milliseconds / (size(index) + bytes / 10.0) / (1 + tries.getOrDefault(index, 0)));
      }
    }
    List<Index> top =
        ratios.entrySet().stream()
            .sorted(Map.Entry.<Index, Double>comparingByValue().reversed())
            .limit(count)
            .map(Map.Entry::getKey)
            .toList();
    top.forEach(index -> tries.merge(index, 1, Integer::sum));
    return top;
  }

  private Map<PlannedStatement, Double> benefitBounds(Index index, Set<Index> present) {
    Map<PlannedStatement, Double> bounds = whatIf.seen().benefitBounds(index, present, risk);
    bounds
        .entrySet()
        .removeIf(
            bound ->
                bound.getValue()
                    < least() * (bound.getKey().isExpensiveToPlan() ? EXPENSIVE_CALL : 1));
    return bounds;
  }

  private double least() {
    return LEAST_BENEFIT * whatIf.workload().milliseconds();
  }

  private long size(Index index) {
    return problem.reserved(index).value();
  }

  private static List<Index> with(List<Index> set, Index index) {
    return Stream.concat(set.stream(), Stream.of(index)).toList();
  }
}
