package amaze.whatif;

import amaze.index.Index;
import amaze.plan.PlanEstimate;
import amaze.whatif.writes.MaintenanceCost;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What follows from the plans that have been seen so far. Nothing here asks the planner. */
public final class WorkloadPlanCache {
  private final Function<Index, Set<PlannedStatement>> affectedBy;
  private final MaintenanceCost maintenance;
  private final Map<PlannedStatement, PlanCache> caches = new HashMap<>();
  private boolean rejectsPredicted;

  WorkloadPlanCache(
      Function<Index, Set<PlannedStatement>> affectedBy, MaintenanceCost maintenance) {
    this.affectedBy = affectedBy;
    this.maintenance = maintenance;
  }

  /** The different plans of a statement, in the order in which the planner prefers them. */
  public List<PlanEstimate> of(PlannedStatement statement) {
    return cache(statement).plans();
  }

  /** The indexes that those plans use. */
  public Set<Index> indexesOf(PlannedStatement statement) {
    return cache(statement).used();
  }

  /** The plan that the planner would take of those that a set allows. */
  public PlanEstimate best(PlannedStatement statement, Set<Index> set) {
    return cache(statement).bestSeen(set);
  }

  /** The same, but for what the planner is known to have answered. */
  public PlanEstimate likely(PlannedStatement statement, Collection<Index> set) {
    Set<Index> relevant = relevant(statement, set);
    return cache(statement).known(relevant).orElseGet(() -> best(statement, relevant));
  }

  /** From now on a plan that is only predicted to be a regression is rejected, or is not. */
  public void rejectPredictedRegressions(boolean reject) {
    rejectsPredicted = reject;
  }

  /** Whether no set of indexes may lead to this plan, whatever else that set saves. */
  public boolean isRejected(PlannedStatement statement, PlanEstimate plan) {
    double today = statement.callMilliseconds();
    return (measurement(statement, plan).filter(Measurement::isRejected).isPresent()
        || (rejectsPredicted
            && Measurement.isRegression(
                today, today * plan.ratio(), (double) statement.statement().calls())));
  }

  /** None for a plan whose time is predicted. */
  public Optional<Measurement> measurement(PlannedStatement statement, PlanEstimate plan) {
    return cache(statement).measurement(plan);
  }

  /**
   * Takes the plan that a statement got while these indexes were built, and its measured time. From
   * now on that plan's ratio is the measured one, under every set that leads to it.
   */
  public void addMeasured(
      PlannedStatement statement, Collection<Index> built, PlanEstimate plan, Measurement time) {
    plan.used().keySet().forEach(index -> affectedBy.apply(index).add(statement));
    cache(statement).addMeasured(relevant(statement, built), plan, time);
  }

  /** The milliseconds that an index adds to a set that lacks it. */
  public double gain(Index index, Set<Index> set, PlanTimes times) {
    return times.net(addition(index, set));
  }

  /** The same for each statement that has a plan with it. */
  public ConfigurationDelta addition(Index index, Set<Index> set) {
    Set<Index> more = new HashSet<>(set);
    more.add(index);
    return new ConfigurationDelta(
        users(index).stream()
            .map(user -> new ConfigurationDelta.Change(user, best(user, set), best(user, more)))
            .toList(),
        maintenance.of(List.of(index)));
  }

  /**
   * At most that: what the best plans with it would save, even those that need other indexes too.
   */
  public double potential(Index index, Set<Index> set, PlanTimes times) {
    double potential = 0;
    for (PlannedStatement user : users(index)) {
      potential +=
          Math.max(
              0,
              times.milliseconds(user, best(user, set))
                  - times.milliseconds(user, fastest(user, index, times)));
    }
    return potential;
  }

  /**
   * What an index might add to a set in each statement whose plan with both is not known. A plan
   * that needs other indexes too lends it an equal share of its gain.
   */
  public Map<PlannedStatement, Double> benefitBounds(Index index, Set<Index> set, PlanTimes times) {
    List<Index> more = Stream.concat(set.stream(), Stream.of(index)).toList();
    Map<PlannedStatement, Double> bounds = new LinkedHashMap<>();
    for (PlannedStatement user : users(index)) {
      double now = times.milliseconds(user, best(user, set));
      double bound =
          cache(user)
              .using(index)
              .mapToDouble(
                  plan ->
                      (now - times.milliseconds(user, plan))
                          / (double)
                              plan.used().keySet().stream()
                                  .filter(each -> !set.contains(each))
                                  .count())
              .max()
              .orElse(0);
      if (bound > 0 && known(user, more).isEmpty()) {
        bounds.put(user, bound);
      }
    }
    return bounds;
  }

  /** From today's plans to the fastest that use an index. */
  public ConfigurationDelta bestEffect(Index index, PlanTimes times) {
    return new ConfigurationDelta(
        users(index).stream()
            .map(
                user ->
                    new ConfigurationDelta.Change(user, user.today(), fastest(user, index, times)))
            .toList(),
        maintenance.of(List.of(index)));
  }

  /** What is left of a set without the indexes that could change a plan which is not known. */
  public List<Index> settledPart(List<Index> set) {
    Set<Index> kept = new LinkedHashSet<>(set);
    for (boolean shrunk = true; shrunk; ) {
      shrunk = false;
      for (PlannedStatement reader :
          kept.stream().flatMap(index -> affectedBy.apply(index).stream()).distinct().toList()) {
        if (known(reader, kept).isEmpty()) {
          shrunk |= kept.removeAll(relevant(reader, kept));
        }
      }
    }
    return List.copyOf(kept);
  }

  /** The plan that the planner would pick, if that follows from those seen. */
  Optional<PlanEstimate> known(PlannedStatement statement, Collection<Index> indexes) {
    return cache(statement).known(relevant(statement, indexes));
  }

  /**
   * For each statement whose plan some of these indexes could change, those indexes in their order.
   */
  public Map<PlannedStatement, List<Index>> byStatement(Collection<Index> indexes) {
    Map<PlannedStatement, List<Index>> relevant = new LinkedHashMap<>();
    for (Index index : indexes) {
      for (PlannedStatement statement : affectedBy.apply(index)) {
        relevant.computeIfAbsent(statement, any -> new ArrayList<>()).add(index);
      }
    }
    return relevant;
  }

  /** Those that could change a statement's plan. */
  Set<Index> relevant(PlannedStatement statement, Collection<Index> indexes) {
    Set<Index> relevant = new LinkedHashSet<>();
    for (Index index : indexes) {
      if (affectedBy.apply(index).contains(statement)) {
        relevant.add(index);
      }
    }
    return relevant;
  }

  /** Forgets a statement's plans with any of these indexes, and gives the indexes of each. */
  List<Set<Index>> forget(PlannedStatement statement, Set<Index> indexes) {
    return cache(statement).forget(indexes);
  }

  PlanCache cache(PlannedStatement statement) {
    return caches.computeIfAbsent(statement, any -> new PlanCache(statement.today()));
  }

  private List<PlannedStatement> users(Index index) {
    return affectedBy.apply(index).stream()
        .filter(each -> indexesOf(each).contains(index))
        .toList();
  }

  private PlanEstimate fastest(PlannedStatement statement, Index index, PlanTimes times) {
    return cache(statement)
        .using(index)
        .min(Comparator.comparingDouble(plan -> times.milliseconds(statement, plan)))
        .orElseThrow();
  }
}
