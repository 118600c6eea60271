package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.db.Sandbox;
import amaze.plan.Plan;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Prices a plan whose rows have been counted. The work rules count how often it does each {@link
 * Operation}, the {@link Prices} turn that into time, and the time rules correct the result.
 */
public final class TimeModel {
  private final Prices prices;
  private final List<WorkRule> workRules;
  private final List<TimeRule> timeRules;

  TimeModel(Prices prices, List<WorkRule> workRules, List<TimeRule> timeRules) {
    this.prices = prices;
    this.workRules = workRules;
    this.timeRules = timeRules;
  }

  static TimeModel of(
      SampledStatistics sampled, ScanConditions conditions, Sandbox sandbox, int geqoThreshold) {
    return new TimeModel(
        Prices.SHIPPED,
        List.of(
            new ScanWork(),
            new OperatorWork(),
            new SkippedIndexEntries(conditions),
            new RandomFetches(sampled, conditions),
            new ExpensiveFilters(sandbox)),
        List.of(
            new ImplausibleTimes(),
            new GeneticJoinOrder(geqoThreshold),
            new MisjudgedLoops(),
            new RecordedBlocks()));
  }

  /** The predicted time of one call. */
  public double milliseconds(PlanWork plan) {
    return milliseconds(plan, 0);
  }

  /** The same with some milliseconds of further work. */
  double milliseconds(PlanWork plan, double further) {
    double time = prices.milliseconds(plan.work()) + further;
    for (TimeRule rule : timeRules) {
      time = rule.milliseconds(time, plan, prices);
    }
    return time;
  }

  /**
   * A statement's time under another plan over that of today, where one call takes so long today.
   */
  public double ratio(PlanWork today, PlanWork other, double measuredMilliseconds) {
    double predicted = milliseconds(today);
    TimeRule.Comparison plans =
        new TimeRule.Comparison(
            today,
            other,
            prices.milliseconds(other.work()) / prices.milliseconds(today.work()),
            measuredMilliseconds / predicted);
    double ratio = milliseconds(other) / predicted;
    for (TimeRule rule : timeRules) {
      ratio = rule.ratio(ratio, plans);
    }
    return ratio;
  }

  public TimeModel with(Prices others) {
    return new TimeModel(others, workRules, timeRules);
  }

  PlanWork work(Plan plan, NodeExecution root, QueryProfile query) {
    Work work = new Work();
    count(root, query, work);
    // Each task of Citus is a call of its own on a node, which no index makes shorter.
    work.multiply(Math.max(1, query.tasks()))
        .add(Operation.CALL, 1 + query.tasks())
        .add(Operation.WRITTEN_ROW, query.writtenRows());
    return new PlanWork(query, work, plan.cost(), plan.rescanCost());
  }

  /** How much longer the one execution of a plan takes than the other. */
  double excess(PlanWork more, PlanWork less) {
    return prices.milliseconds(more.work()) - prices.milliseconds(less.work());
  }

  /** Of one node without its children. */
  double ownMilliseconds(NodeExecution node, QueryProfile query) {
    Work work = new Work();
    workRules.forEach(rule -> rule.count(node, query, work));
    return prices.milliseconds(work);
  }

  Stream<Object> rules() {
    return Stream.concat(workRules.stream(), timeRules.stream());
  }

  TimeModel keeping(Predicate<Object> kept) {
    return new TimeModel(
        prices, workRules.stream().filter(kept).toList(), timeRules.stream().filter(kept).toList());
  }

  private void count(NodeExecution node, QueryProfile query, Work work) {
    workRules.forEach(rule -> rule.count(node, query, work));
    node.children().forEach(child -> count(child, query, work));
  }
}
