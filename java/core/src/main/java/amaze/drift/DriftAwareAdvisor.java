package amaze.drift;

import static java.util.Objects.requireNonNull;

import amaze.advisor.Advisor;
import amaze.advisor.Step;
import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.drift.perturb.Constraint;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.text.Phrases;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Drift-aware advice. It asks again with variants of the statements beside them, and takes that
 * answer if it holds up better on other variants and costs little today.
 */
public final class DriftAwareAdvisor {
  /** The share of workload time that may be given up today. */
  private static final double ALLOWANCE = 0.02;

  private static final double LEAST_GAIN = 0.001;

  /**
   * What the variants of a statement weigh together, beside its own time. The second is tried if
   * the first costs too much.
   */
  private static final List<Double> WEIGHTS = List.of(1.0, 0.25);

  /** Each is drawn for each constraint. Many light ones keep the advice from fitting any one. */
  private static final int DRAWS = 2;

  private static final int EDITS = 3;

  /** The indexes to advise, and a sentence on what has changed and why. */
  private record Selection(List<Index> indexes, String note) {}

  private final TuningProblem problem;
  private final DriftGenerator generator;
  private final Random random = new Random(0);

  private DriftAwareAdvisor(TuningProblem problem, List<Index> plain) {
    this.problem = problem;
    generator = new DriftGenerator(problem, plain, EDITS);
  }

  /** Every index of the new advice serves a statement of today. */
  public static Advisor.Advice improve(
      TuningProblem problem, Advisor.Advice plain, Readvisor advisor) {
    Selection selection =
        new DriftAwareAdvisor(problem, plain.indexes()).choose(plain.indexes(), advisor);
    problem.events().notice(selection.note(), null);
    List<Step> steps = new ArrayList<>(plain.steps());
    Step.note(steps, "none", selection.note());
    return new Advisor.Advice(selection.indexes(), steps, plain.cutShort(), plain.curve());
  }

  private Selection choose(List<Index> plain, Readvisor advisor) {
    Deadline deadline = problem.deadline().shareOfRest(0.9);
    List<DriftedStatementCost> known = draw(deadline);

    if (known.isEmpty()) {
      return new Selection(
          plain,
          deadline.passed()
              ? "the time limit left no room to look at drift"
              : "no statement that the advice serves can drift");
    }
    WhatIf unseen = mix(draw(deadline), 1, false, deadline);
    Set<Index> useful =
        problem.candidates().stream().map(Candidate::index).collect(Collectors.toSet());
    WhatIf today = problem.whatIf();
    for (double weight : WEIGHTS) {
      List<Index> proposed =
          advisor.advise(mix(known, weight, true, deadline), useful::contains, deadline).indexes();
      List<Index> set =
          proposed.stream()
              .filter(index -> today.users(index, proposed).findAny().isPresent())
              .toList();
      double cost = problem.workload().share(today.saving(plain) - today.saving(set));
      double gained = unseen.saving(set) - unseen.saving(plain);
      if (deadline.passed()) {
        return new Selection(
            plain, "the time limit cut the search for a set that holds up better short");
      }
      if (cost < ALLOWANCE
          && unseen.workload().share(gained) > Math.max(LEAST_GAIN, cost)
          && problem.fits(set)) {
        String note =
            "this set was chosen for drift: it gives up %s of workload time today, and a drifted workload takes %s less time than with the plain advice";
        double share = gained / Utility.of(unseen, plain).with();
        return new Selection(
            set, note.formatted(Phrases.percent(Math.max(0, cost)), Phrases.percent(share)));
      }
    }
    return new Selection(plain, "no set was found that holds up better under drift");
  }

  private List<DriftedStatementCost> draw(Deadline deadline) {
    List<DriftedStatementCost> drifted = new ArrayList<>();
    for (Constraint constraint : Constraint.values()) {
      for (int i = 0; i < DRAWS; i++) {
        drifted.addAll(generator.drawn(constraint, random, deadline));
      }
    }
    return drifted;
  }

  /** A variant takes a part of its original's time, so that none decides by having become slow. */
  private WhatIf mix(
      List<DriftedStatementCost> drifted, double weight, boolean withToday, Deadline deadline) {
    Map<PlannedStatement, List<PlannedStatement>> variants = new HashMap<>();
    for (DriftedStatementCost each : drifted) {
      PlannedStatement original = each.original();
      double time = weight * original.milliseconds() / (DRAWS * Constraint.values().length);
      variants.putIfAbsent(original, new ArrayList<>(withToday ? List.of(original) : List.of()));
      requireNonNull(variants.get(original)).add(each.variant().beside(time));
    }
    return problem.whatIf().about(problem.workload().with(variants), deadline);
  }
}
