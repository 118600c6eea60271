package amaze.drift;

import static java.util.Objects.requireNonNull;

import amaze.advisor.TuningProblem;
import amaze.drift.perturb.Constraint;
import amaze.drift.perturb.Edit;
import amaze.drift.perturb.PerturbationPlan;
import amaze.drift.perturb.Perturbed;
import amaze.drift.perturb.ReferenceTree;
import amaze.drift.perturb.ValueCandidates;
import amaze.index.Index;
import amaze.spi.Deadline;
import amaze.whatif.WhatIf;
import amaze.workload.DriftedStatement;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/**
 * Lets the statements drift that some indexes serve. The others stay, since a fast lookup that
 * turns into a scan would swamp the workload and say nothing about these indexes.
 */
public final class DriftGenerator {
  private static final int MOST_STATEMENTS = 30;
  private static final int DRAWS = 5;

  /** The guided search tries this many variants in all, and at most MOST_TRIES of one statement. */
  private static final int TRIES = 500;

  private static final int MOST_TRIES = 60;

  /** An edit that takes less than this share of a statement's cost is not blamed. */
  private static final double NOTABLE = 0.02;

  private final TuningProblem problem;
  private final List<Index> indexes;
  private final int epsilon;
  private final Utility whole;
  private final Map<PlannedStatement, Utility> today = new LinkedHashMap<>();
  private final Map<PlannedStatement, ReferenceTree> trees = new LinkedHashMap<>();

  public DriftGenerator(TuningProblem problem, List<Index> indexes, int epsilon) {
    this.problem = problem;
    this.indexes = indexes;
    this.epsilon = epsilon;
    whole = Utility.of(problem.whatIf(), indexes);
    problem.workload().planned().forEach(each -> today.put(each, utility(problem.whatIf(), each)));
    ValueCandidates values = ValueCandidates.of(problem.server());
    today.entrySet().stream()
        .filter(entry -> entry.getValue().shortfall(0) < 0)
        .sorted(Comparator.comparingDouble(entry -> entry.getValue().shortfall(0)))
        .limit(MOST_STATEMENTS)
        .forEach(
            entry ->
                trees.put(
                    entry.getKey(), ReferenceTree.of(problem.server(), entry.getKey(), values)));
  }

  /** Of the whole workload. */
  public Utility today() {
    return whole;
  }

  /** The same after drift. */
  public Utility utility(List<DriftedStatementCost> drifted) {
    double without = whole.without();
    double with = whole.with();
    for (DriftedStatementCost each : drifted) {
      Utility before = requireNonNull(today.get(each.original()));
      without += each.utility().without() - before.without();
      with += each.utility().with() - before.with();
    }
    return new Utility(without, with);
  }

  /** Whether any statement may drift under a constraint. */
  public boolean hasRoom(Constraint constraint) {
    return trees.values().stream()
        .anyMatch(tree -> PerturbationPlan.none(tree, constraint, epsilon).openSlots() > 0);
  }

  /** One random variant of each statement. */
  public List<DriftedStatementCost> drawn(Constraint constraint, Random random, Deadline deadline) {
    List<DriftedStatementCost> drifted = new ArrayList<>();
    trees.forEach(
        (statement, tree) -> {
          Perturbed perturbed =
              PerturbationPlan.none(tree, constraint, epsilon).drawn(random).result();
          if (!deadline.passed()) {
            plan(statement, perturbed).ifPresent(drifted::add);
          }
        });
    return drifted;
  }

  /** Of some random workloads, the one in the middle by what the indexes still save. */
  public List<DriftedStatementCost> typical(
      Constraint constraint, Random random, Deadline deadline) {
    List<List<DriftedStatementCost>> draws = new ArrayList<>();
    while (draws.isEmpty() || (draws.size() < DRAWS && !deadline.isNear())) {
      problem.events().progress("drawing drift, " + constraint.label(), draws.size(), DRAWS);
      draws.add(drawn(constraint, random, deadline));
    }
    draws.sort(Comparator.comparingDouble(draw -> utility(draw).share()));
    return draws.get(draws.size() / 2);
  }

  /** Climbs by the costs: each statement keeps a drawn edit only if it hurts more with it. */
  public List<DriftedStatementCost> worst(Constraint constraint, Random random, Deadline deadline) {
    List<DriftedStatementCost> drifted = new ArrayList<>();
    int tries = Math.min(MOST_TRIES, TRIES / Math.max(1, trees.size()));
    double share = today().share();
    int done = 0;
    for (Map.Entry<PlannedStatement, ReferenceTree> entry : trees.entrySet()) {
      problem.events().progress("searching for drift, " + constraint.label(), done++, trees.size());
      PlannedStatement statement = entry.getKey();
      Utility best = requireNonNull(today.get(statement));
      Optional<DriftedStatementCost> found = Optional.empty();
      PerturbationPlan none = PerturbationPlan.none(entry.getValue(), constraint, epsilon);
      PerturbationPlan perturbation = none;
      Set<String> seen = new HashSet<>();
      for (int i = 0; i < tries && !deadline.passed(); i++) {
        // The first edit that hurts at all may use up the limit, so some tries start anew.
        PerturbationPlan more = (i % 3 == 0 ? none : perturbation).andOneMore(random);
        Perturbed perturbed = more.result();
        Optional<DriftedStatementCost> next =
            seen.add(perturbed.sql()) ? plan(statement, perturbed) : Optional.empty();
        if (next.isPresent() && hurtsMore(next.get().utility(), best, share)) {
          perturbation = more;
          best = next.get().utility();
          found = next;
        }
      }
      found.ifPresent(drifted::add);
    }
    return drifted;
  }

  /** The share of workload time that is saved less, if this statement alone drifts. */
  public double harm(DriftedStatementCost drifted) {
    return today().share() - utility(List.of(drifted)).share();
  }

  private static boolean hurtsMore(Utility next, Utility best, double share) {
    return next.shortfall(share) > best.shortfall(share) + NOTABLE * best.without();
  }

  private Optional<DriftedStatementCost> plan(PlannedStatement original, Perturbed perturbed) {
    if (perturbed.distance() == 0) {
      return Optional.empty();
    }
    return DriftedStatement.of(problem.server(), original, perturbed.sql())
        .map(variant -> cost(variant, Edit.classed(perturbed.edits(), variant.findsMore())));
  }

  private DriftedStatementCost cost(DriftedStatement variant, List<Edit> edits) {
    WhatIf alone = problem.whatIf().about(Workload.of(variant.instead()), Deadline.NEVER);
    return new DriftedStatementCost(variant, edits, utility(alone, variant.instead()));
  }

  private Utility utility(WhatIf whatIf, PlannedStatement statement) {
    return new Utility(
        statement.milliseconds(), statement.milliseconds(whatIf.estimate(statement, indexes)));
  }
}
