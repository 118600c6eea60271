package amaze.drift;

import amaze.advisor.Advisor;
import amaze.advisor.TuningProblem;
import amaze.drift.perturb.Constraint;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * How much of an advice's saving survives drift, with its indexes and with new advice.
 *
 * @param advisors the one under test, and others that only tell whether any index can help
 */
public record Assessment(
    TuningProblem problem, DriftGenerator generator, double theta, List<Readvisor> advisors) {
  /** The share of a finding's time that the search for drift may take. */
  private static final double SEARCH_SHARE = 0.5;

  /** Why a finding has no IUDR. */
  public enum Gap {
    /** No statement that the advice serves has anything that may change. */
    NO_ROOM,
    /** The advice saves no more than theta today. */
    LITTLE_UTILITY,
    /** After drift neither the advisor nor amaze saves theta. */
    NON_SARGABLE,
    OUT_OF_TIME
  }

  /**
   * One drifted workload.
   *
   * @param kept its utility under today's indexes
   * @param readvised its utility once the advisor has run again
   * @param statements those that have drifted, with what each takes from the saving, most first
   */
  public record Finding(
      Constraint constraint,
      boolean guided,
      Utility today,
      Utility kept,
      Optional<Utility> readvised,
      Optional<Gap> gap,
      List<Map.Entry<DriftedStatementCost, Double>> statements) {
    public Optional<Double> iudr() {
      return readvised.filter(any -> gap.isEmpty()).map(today::iudr);
    }
  }

  /** Two findings for each constraint: at random, and guided by the costs. */
  public List<Finding> run(List<Constraint> constraints, int seed) {
    List<Finding> findings = new ArrayList<>();
    for (Constraint constraint : constraints) {
      for (boolean guided : List.of(false, true)) {
        int left = 2 * constraints.size() - findings.size();
        Deadline turn = problem.deadline().shareOfRest(1.0 / left);
        int hash = List.of(seed, constraint.label(), guided).hashCode();
        Random random = new Random(new SplittableRandom(hash).nextLong());
        Deadline search = turn.share(SEARCH_SHARE);
        List<DriftedStatementCost> drifted =
            guided
                ? generator.worst(constraint, random, search)
                : generator.typical(constraint, random, search);
        findings.add(finding(constraint, guided, drifted, search.passed(), turn));
      }
    }
    return findings;
  }

  private Finding finding(
      Constraint constraint,
      boolean guided,
      List<DriftedStatementCost> drifted,
      boolean cutShort,
      Deadline turn) {
    Utility today = generator.today();
    Utility kept = generator.utility(drifted);
    Map<PlannedStatement, List<PlannedStatement>> variants = new HashMap<>();
    drifted.forEach(each -> variants.put(each.original(), List.of(each.variant().instead())));
    Workload workload = problem.workload().with(variants);
    Optional<Utility> readvised =
        cutShort
            ? Optional.empty()
            : drifted.isEmpty() ? Optional.of(today) : readvise(advisors.get(0), workload, turn);
    Optional<Gap> gap = Optional.empty();
    if (!generator.hasRoom(constraint)) {
      gap = Optional.of(Gap.NO_ROOM);
    } else if (readvised.isEmpty()) {
      gap = Optional.of(Gap.OUT_OF_TIME);
    } else if (today.share() <= theta) {
      gap = Optional.of(Gap.LITTLE_UTILITY);
    } else if (Math.max(kept.share(), readvised.get().share()) < theta
        && advisors.stream()
            .skip(1)
            .flatMap(other -> readvise(other, workload, turn).stream())
            .noneMatch(its -> its.share() >= theta)) {
      gap = Optional.of(Gap.NON_SARGABLE);
    }
    return new Finding(
        constraint,
        guided,
        today,
        kept,
        readvised,
        gap,
        drifted.stream()
            .map(each -> Map.entry(each, generator.harm(each)))
            .sorted(Map.Entry.<DriftedStatementCost, Double>comparingByValue().reversed())
            .toList());
  }

  /** None where the advisor was cut short, since that would count as a loss to drift. */
  private Optional<Utility> readvise(Readvisor advisor, Workload workload, Deadline turn) {
    Deadline deadline = turn.shareOfRest(1);
    WhatIf whatIf = problem.whatIf().about(workload, deadline);
    Advisor.Advice advice = advisor.advise(whatIf, any -> true, deadline);
    Utility utility = Utility.of(whatIf, advice.indexes());
    return Optional.of(utility).filter(any -> !advice.cutShort() && !deadline.passed());
  }
}
