package amaze.measure;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.search.RiskPolicy;
import amaze.whatif.WhatIf;
import amaze.whatif.WorkloadPlanCache;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Finds the plans that are worth an execution although the search has not chosen them, since a
 * prediction can be too high as well as too low.
 *
 * <p>A plan's time is taken to be log-normal around its prediction. It improves on the best set if
 * it is below the statement's time there, less what the other statements would lose to make way for
 * its indexes. The plan with the most expected improvement for a second of measuring comes first.
 */
final class UntimedPlans {
  /** The middles of the tenths of a standard normal distribution. */
  private static final double[] DECILES = {
    -1.64, -1.04, -0.67, -0.39, -0.13, 0.13, 0.39, 0.67, 1.04, 1.64
  };

  /** Standard deviations of the logarithm of a prediction's error. */
  private static final double USUAL_ERROR = 0.9;

  private static final double MOST_ERROR = 2;

  /** A plan must promise this share of the time that the best set leaves. */
  private static final double LEAST_IMPROVEMENT = 0.002;

  /** For a statement with this share of that time, the planner is asked for more plans. */
  private static final double NOTABLE_SHARE = 0.02;

  private static final int MORE_PLANS = 12;

  /** What planning and dropping indexes cost, however short the call is. */
  private static final double LEAST_MILLISECONDS = 50;

  /**
   * A plan to execute.
   *
   * @param toBeat the milliseconds of all calls below which it improves on the best set
   * @param worth its expected improvement for each millisecond that it takes to measure
   */
  record Choice(TimedClass statement, PlanEstimate plan, double toBeat, double worth) {}

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final WorkloadPlanCache seen;
  private final RiskPolicy risk;
  private final TimedWorkload workload;
  private final SetTimer timer;
  private final Set<Index> best;
  private final Set<Index> usable = new LinkedHashSet<>();
  private final Set<List<Object>> tried;
  private final double least;
  private final Map<List<Object>, Double> losses = new HashMap<>();
  private final Map<List<Object>, Double> worths = new HashMap<>();

  /**
   * @param tried each statement and indexes that were chosen before. It grows
   */
  UntimedPlans(
      TuningProblem problem,
      TimedWorkload workload,
      SetTimer timer,
      List<Index> best,
      Set<List<Object>> tried) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.seen = whatIf.seen();
    this.risk = new RiskPolicy(whatIf);
    this.workload = workload;
    this.timer = timer;
    this.best = new LinkedHashSet<>(best);
    this.tried = tried;
    problem.candidates().stream()
        .map(Candidate::index)
        .filter(index -> problem.fits(List.of(index)) && timer.canBuild(index))
        .forEach(usable::add);
    double all = problem.workload().milliseconds();
    double left = all - whatIf.saving(best);
    this.least = Math.max(LEAST_IMPROVEMENT * left, problem.limits().minSaving() * all / 2);
    for (PlannedStatement statement : workload.classes().keySet()) {
      if (now(statement) > Math.max(least, NOTABLE_SHARE * left) && !workload.deadline().passed()) {
        planAlternatives(statement);
      }
    }
  }

  /** None when no plan is left that promises enough. */
  Optional<Choice> next() {
    double pace = pace();
    Optional<Choice> next =
        workload.classes().values().stream()
            .filter(each -> now(each.statement()) > least)
            .flatMap(each -> choices(each, pace).stream())
            .max(Comparator.comparingDouble(Choice::worth));
    next.ifPresent(choice -> tried.add(key(choice.statement().statement(), choice.plan())));
    return next;
  }

  /** The milliseconds by which the measured plans would improve on the best set, each by itself. */
  double improvement() {
    return workload.classes().keySet().stream()
        .mapToDouble(each -> now(each) - fastest(each))
        .sum();
  }

  /**
   * The plans without each index in use, and those that win as one new index after another goes.
   */
  private void planAlternatives(PlannedStatement statement) {
    for (Index index : seen.likely(statement, best).used().keySet()) {
      whatIf.estimate(statement, best.stream().filter(other -> !other.equals(index)).toList());
    }
    Set<Index> offered = new LinkedHashSet<>(best);
    offered.addAll(usable);
    for (int round = 0; round < MORE_PLANS; round++) {
      whatIf.estimate(statement, offered).used().keySet().stream()
          .filter(index -> !best.contains(index))
          .max(Comparator.comparing(problem::reserved))
          .ifPresent(offered::remove);
    }
  }

  private List<Choice> choices(TimedClass timed, double pace) {
    PlannedStatement statement = timed.statement();
    double fastest = fastest(statement);
    double calls = (double) statement.statement().calls();
    List<Choice> choices = new ArrayList<>();
    for (PlanEstimate plan : seen.of(statement)) {
      if (isPossible(plan)
          && seen.measurement(statement, plan).isEmpty()
          && !tried.contains(key(statement, plan))) {
        // The model gives a share of today's time, and a time. They differ where it errs for today.
        double relative = Math.max(1e-6, statement.milliseconds(plan));
        double absolute = Math.max(1e-6, pace * calls * plan.callMilliseconds());
        double median = Math.sqrt(relative * absolute);
        double error = Math.min(MOST_ERROR, USUAL_ERROR + Math.abs(Math.log(relative / median)));
        double toBeat = fastest - loss(statement, plan);
        double expected = improvement(Math.min(toBeat, fastest), median, error);
        if (expected > least) {
          double effort =
              LEAST_MILLISECONDS
                  + Math.min(median, fastest) / calls
                  + timer.timeToBuild(plan.used().keySet());
          choices.add(new Choice(timed, plan, Math.max(toBeat, fastest), expected / effort));
        }
      }
    }
    return choices;
  }

  static double improvement(double toBeat, double median, double error) {
    return Arrays.stream(DECILES)
        .map(deviation -> Math.max(0, toBeat - median * Math.exp(error * deviation)))
        .average()
        .orElseThrow();
  }

  /** The least time of a statement among its measured plans, with what each costs the others. */
  private double fastest(PlannedStatement statement) {
    return seen.of(statement).stream()
        .filter(this::isPossible)
        .filter(
            plan ->
                seen.measurement(statement, plan)
                    .filter(found -> !found.isLowerBound())
                    .isPresent())
        .mapToDouble(
            plan -> risk.milliseconds(statement, plan) + Math.max(0, loss(statement, plan)))
        .reduce(now(statement), Math::min);
  }

  /** What the other statements lose if the best set is changed so that this one gets a plan. */
  private double loss(PlannedStatement statement, PlanEstimate plan) {
    return losses.computeIfAbsent(
        key(statement, plan), any -> findLoss(statement, plan.used().keySet()));
  }

  private double findLoss(PlannedStatement statement, Set<Index> needed) {
    Set<Index> set = new LinkedHashSet<>(best);
    set.removeIf(index -> needed.stream().anyMatch(index::overlaps));
    set.addAll(needed);
    while (true) {
      Optional<Index> preferred =
          seen.best(statement, set).used().keySet().stream()
              .filter(index -> !needed.contains(index))
              .min(Comparator.comparingDouble(index -> worth(index, statement)));
      if (preferred.isEmpty()) {
        break;
      }
      set.remove(preferred.get());
    }
    double loss = difference(set, statement);
    double excess = (double) (problem.reserved(set).value() - problem.limits().budget().value());
    ToDoubleFunction<Index> bytes = index -> (double) problem.reserved(index).value();
    set.removeAll(needed);
    for (Index index :
        set.stream()
            .sorted(
                Comparator.comparingDouble(
                    each -> worth(each, statement) / bytes.applyAsDouble(each)))
            .toList()) {
      loss +=
          worth(index, statement) * Math.max(0, Math.min(1, excess / bytes.applyAsDouble(index)));
      excess -= bytes.applyAsDouble(index);
    }
    return loss;
  }

  /** What an index of the best set saves all statements but one. */
  private double worth(Index index, PlannedStatement except) {
    return worths.computeIfAbsent(
        List.of(except, index),
        any -> {
          Set<Index> without = new HashSet<>(best);
          without.remove(index);
          return Math.max(0, difference(without, except));
        });
  }

  /** How much longer all statements but one take under another set than under the best. */
  private double difference(Set<Index> set, PlannedStatement except) {
    return Stream.concat(set.stream(), best.stream())
        .filter(index -> set.contains(index) != best.contains(index))
        .flatMap(index -> whatIf.affectedBy(index).stream())
        .distinct()
        .filter(each -> !each.equals(except))
        .mapToDouble(
            each ->
                risk.milliseconds(each, seen.best(each, set))
                    - risk.milliseconds(each, seen.best(each, best)))
        .sum();
  }

  /** The median of today's measured times over their predictions. */
  private double pace() {
    double[] factors =
        workload.classes().keySet().stream()
            .mapToDouble(each -> each.callMilliseconds() / each.today().callMilliseconds())
            .sorted()
            .toArray();
    return factors.length == 0 ? 1 : factors[factors.length / 2];
  }

  private boolean isPossible(PlanEstimate plan) {
    Set<Index> needed = plan.used().keySet();
    return !needed.isEmpty()
        && usable.containsAll(needed)
        && problem.fits(needed)
        && needed.stream().noneMatch(index -> needed.stream().anyMatch(index::overlaps));
  }

  private double now(PlannedStatement statement) {
    return statement.milliseconds(seen.likely(statement, best));
  }

  private static List<Object> key(PlannedStatement statement, PlanEstimate plan) {
    return List.of(statement, plan.used().keySet());
  }
}
