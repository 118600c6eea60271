package amaze.measure;

import amaze.advisor.TuningProblem;
import amaze.candidate.Candidate;
import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.search.RiskPolicy;
import amaze.spi.Deadline;
import amaze.whatif.ConfigurationDelta;
import amaze.whatif.Measurement;
import amaze.whatif.PlanTimes;
import amaze.whatif.WhatIf;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Small changes to a set that has been timed, which keep the plans that are known to be fast. */
final class SetChanges {
  /** The share of the time left for planning a statement that has regressed with one more index. */
  private static final double CURES_SHARE = 0.03;

  /** So many of the sets that give it its fastest plans are planned for the other statements. */
  private static final int MOST_CURES = 3;

  /**
   * So many sets are planned for a statement that has regressed, the least harmful to others first.
   */
  private static final int MOST_SETS = 60;

  private final TuningProblem problem;
  private final WhatIf whatIf;
  private final RiskPolicy risk;
  private final SetTimer timer;
  private final Deadline deadline;

  SetChanges(TuningProblem problem, SetTimer timer, Deadline deadline) {
    this.problem = problem;
    this.whatIf = problem.whatIf();
    this.risk = new RiskPolicy(whatIf);
    this.timer = timer;
    this.deadline = deadline;
  }

  /**
   * A set with more indexes in the rest of the budget, by their predicted gain for each byte. It
   * needs none of a search's caution, since it is timed before it counts.
   */
  List<Index> filled(List<Index> indexes) {
    List<Index> set = new ArrayList<>(indexes);
    double least = problem.limits().minSaving() * problem.workload().milliseconds();
    Map<Index, Double> gains = new LinkedHashMap<>();
    buildable().forEach(index -> gains.put(index, 0.0));
    while (!deadline.passed()) {
      Set<Index> now = Set.copyOf(set);
      gains
          .keySet()
          .removeIf(
              index ->
                  now.contains(index)
                      || now.stream().anyMatch(index::overlaps)
                      || !problem.fits(with(set, index)));
      gains.replaceAll((index, earlier) -> whatIf.seen().gain(index, now, PlanTimes.PREDICTED));
      Optional<Index> next =
          gains.keySet().stream()
              .filter(index -> gains.getOrDefault(index, 0.0) > least)
              .max(
                  Comparator.comparingDouble(
                      index ->
                          gains.getOrDefault(index, 0.0)
                              / (double) problem.reserved(index).value()));
      if (next.isEmpty()) {
        break;
      }
      gains.remove(next.get());
      ConfigurationDelta effect = whatIf.marginal(next.get(), set);
      if (effect.net() > least
          && effect.changes().stream()
              .noneMatch(change -> whatIf.seen().isRejected(change.statement(), change.after()))) {
        set.add(next.get());
      }
    }
    return set;
  }

  /**
   * A set with one change for each statement that has regressed, and with further ones until no
   * statement has a rejected plan.
   */
  List<Index> repaired(TimedSet timed, boolean mayAdd) {
    timed.report(whatIf);
    List<Index> set = timed.indexes();
    for (TimedClass regressed : timed.regressed()) {
      List<Index> suspects = suspects(timed, regressed);
      if (set.containsAll(suspects)) {
        set = changed(set, regressed.statement(), suspects, mayAdd);
      }
    }
    for (int further = 0; ; further++) {
      List<Index> now = set;
      Optional<PlannedStatement> next =
          problem.workload().planned().stream().filter(each -> isRejected(each, now)).findFirst();
      if (next.isEmpty()) {
        return set;
      }
      set =
          changed(
              set,
              next.get(),
              whatIf.estimate(next.get(), set).used().keySet(),
              mayAdd && further < MOST_CURES);
    }
  }

  /** A set without its least missed indexes, until it is within the limits. */
  List<Index> fitted(List<Index> indexes) {
    List<Index> set = new ArrayList<>(indexes);
    set.removeAll(timer.invalid().keySet());
    while (!problem.fits(set)) {
      set.remove(
          Collections.min(
              set,
              Comparator.comparingDouble(
                  index ->
                      risk.net(whatIf.marginal(index, set))
                          / (double) problem.reserved(index).value())));
    }
    return List.copyOf(set);
  }

  /**
   * The set that costs the other statements least, of those under which this one does not regress.
   * Without one index its plan is often slower still, so it may take several removals.
   */
  private List<Index> changed(
      List<Index> set, PlannedStatement statement, Collection<Index> suspects, boolean mayAdd) {
    Map<List<Index>, Double> times = new HashMap<>();
    Queue<List<Index>> open =
        new PriorityQueue<>(Comparator.comparingDouble(other -> times.getOrDefault(other, 0.0)));
    Consumer<List<Index>> offer =
        other -> {
          if (times.putIfAbsent(other, timeOfOthers(statement, other)) == null) {
            open.add(other);
          }
        };
    set.stream().filter(suspects::contains).map(index -> without(set, index)).forEach(offer);
    if (mayAdd) {
      cures(statement, set).forEach(offer);
    }
    for (int planned = 0; !open.isEmpty(); planned++) {
      List<Index> next = open.remove();
      if (isHarmless(statement, next)) {
        return next;
      }
      // From here on it goes straight down, at worst to today's plan.
      if (planned >= MOST_SETS) {
        open.clear();
        times.clear();
      }
      whatIf.estimate(statement, next).used().keySet().stream()
          .map(index -> without(next, index))
          .forEach(offer);
    }
    return List.of();
  }

  /** By the plans that have been seen. */
  private double timeOfOthers(PlannedStatement statement, List<Index> set) {
    return problem.workload().planned().stream()
        .filter(each -> !each.equals(statement))
        .mapToDouble(each -> risk.milliseconds(each, whatIf.seen().likely(each, set)))
        .sum();
  }

  private boolean isHarmless(PlannedStatement statement, List<Index> set) {
    PlanEstimate plan = whatIf.estimate(statement, set);
    double today = statement.callMilliseconds();
    return plan.used().isEmpty()
        || !(isRejected(statement, set)
            || Measurement.isRegression(
                today, today * plan.ratio(), (double) statement.statement().calls()));
  }

  private boolean isRejected(PlannedStatement statement, List<Index> set) {
    PlanEstimate plan = whatIf.estimate(statement, set);
    return !plan.used().isEmpty() && whatIf.seen().isRejected(statement, plan);
  }

  /** The sets with one more index, or another form of one, under which it does not regress. */
  private List<List<Index>> cures(PlannedStatement statement, List<Index> set) {
    Deadline until = deadline.shareOfRest(CURES_SHARE);
    return buildable()
        .filter(index -> !set.contains(index) && whatIf.affectedBy(index).contains(statement))
        .map(index -> with(set.stream().filter(other -> !other.overlaps(index)).toList(), index))
        .filter(more -> problem.fits(more) && !until.passed())
        .filter(more -> isHarmless(statement, more))
        .sorted(
            Comparator.comparingDouble(
                more -> risk.milliseconds(statement, whatIf.estimate(statement, more))))
        .limit(MOST_CURES)
        .toList();
  }

  /** A plan can change without reading a new index, whose statistics the planner also uses. */
  private static List<Index> suspects(TimedSet timed, TimedClass regressed) {
    if (!timed.trap(regressed).isEmpty()) {
      return timed.trap(regressed);
    }
    List<Index> read =
        timed.indexes().stream().filter(index -> timed.users(index).contains(regressed)).toList();
    return !read.isEmpty()
        ? read
        : timed.indexes().stream()
            .filter(index -> regressed.statement().tables().anyMatch(index.table()::equals))
            .toList();
  }

  private Stream<Index> buildable() {
    return problem.candidates().stream().map(Candidate::index).filter(timer::canBuild);
  }

  private static List<Index> with(List<Index> set, Index another) {
    return Stream.concat(set.stream(), Stream.of(another)).toList();
  }

  private static List<Index> without(List<Index> set, Index index) {
    return set.stream().filter(other -> !other.equals(index)).toList();
  }
}
