package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Sandbox;
import amaze.index.Index;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Predicts the time of a plan. This is the one place where that is done:
 *
 * <pre>
 * plan -> CardinalitySource -> rows -> LoopEstimator -> loops -> TimeModel -> milliseconds
 * </pre>
 *
 * <p>It holds no preference. Those are in the search's RiskPolicy.
 */
public final class CostModel {
  /** A plan's sensitivity is measured with each join underestimated by this factor. */
  private static final double JOIN_ERROR = 1.7;

  /** How a plan runs as its rows were counted, and if its joins were underestimated. */
  private record Runs(
      EstimatedNode root, PlanWork work, double underestimateMilliseconds, PlanFeatures features) {}

  private final PlannerCosts costs;
  private final CardinalitySource rows;
  private final TimeModel time;
  private final PlanFeatureExtractor features;
  private final EarlyExit earlyExit;

  private CostModel(
      PlannerCosts costs,
      CardinalitySource rows,
      TimeModel time,
      PlanFeatureExtractor features,
      EarlyExit earlyExit) {
    this.earlyExit = earlyExit;
    this.costs = costs;
    this.rows = rows;
    this.time = time;
    this.features = features;
  }

  public static CostModel of(Database database, Sandbox sandbox, SampledStatistics sampled) {
    long geqo =
        database
            .row(
                "SELECT CASE WHEN current_setting('geqo')::bool THEN current_setting('geqo_threshold')::int ELSE 2147483647 END AS threshold")
            .integer("threshold");
    ScanConditions conditions = new ScanConditions();
    TimeModel time = TimeModel.of(sampled, conditions, sandbox, (int) geqo);
    return new CostModel(
        PlannerCosts.of(database),
        CardinalitySource.of(sampled, conditions),
        time,
        new PlanFeatureExtractor(time, sampled, conditions),
        EarlyExit.USUAL.counting(new FirstMatch(sampled, conditions)));
  }

  public CurrentPlan currentPlan(Plan today, QueryProfile query) {
    Runs runs = run(today, withObservedExit(today, query.with(earlyExit)), Set.of());
    PlanEstimate estimate =
        PlanEstimate.of(today, Map.of(), time.milliseconds(runs.work()), 1, 0, runs.features());
    return new CurrentPlan(
        runs.work(), estimate, runs.underestimateMilliseconds(), runs.root().underestimate());
  }

  /** The actual rows of these executed plans of the same call then hold for all of its plans. */
  public CurrentPlan currentPlan(Plan today, QueryProfile query, List<Plan> executed) {
    Map<Set<String>, Double> actual = new HashMap<>();
    for (Plan each : executed) {
      Plan plan = Plan.under(each.root().withoutActualRows());
      NodeExecution expected = new LoopEstimator(query, 1).run(rows.count(plan, query));
      actual.putAll(ActualRows.of(each.root(), expected, false));
    }
    return currentPlan(today, query.with(query.observation().with(actual)));
  }

  /** The same for today's plan, after it has been executed. */
  public CurrentPlan currentPlan(Plan executed, CurrentPlan today) {
    return currentPlan(
        Plan.under(executed.root().withoutActualRows()), today.query(), List.of(executed));
  }

  /**
   * Another plan of the statement.
   *
   * @param names those under which the plan shows its hypothetical indexes
   * @param measuredMilliseconds what one call takes today
   */
  public PlanEstimate estimate(
      Plan plan, Map<String, Index> names, CurrentPlan today, double measuredMilliseconds) {
    Runs runs = run(plan, today.query().with(names), names.keySet());
    double milliseconds = time.milliseconds(runs.work());
    double further =
        Math.max(0, runs.underestimateMilliseconds() - today.underestimateMilliseconds());
    double sensitivity =
        (time.milliseconds(runs.work(), further) - milliseconds)
            / today.estimate().callMilliseconds();
    return PlanEstimate.of(
        plan,
        names,
        milliseconds,
        time.ratio(today.work(), runs.work(), measuredMilliseconds),
        sensitivity,
        runs.features());
  }

  /** What a plan does, before any price. From EXPLAIN ANALYZE, it is what the plan did. */
  public PlanWork work(Plan plan, QueryProfile query) {
    return work(plan, rows.count(plan, query), query.with(earlyExit));
  }

  /** The rows that each node is expected to return in one loop, if it is read to its end. */
  public Map<PlanNode, Double> expectedRows(Plan plan, QueryProfile query) {
    Map<PlanNode, Double> expected = new LinkedHashMap<>();
    Deque<EstimatedNode> open = new ArrayDeque<>();
    open.add(rows.keeping(rule -> !(rule instanceof ExecutedRows)).count(plan, query));
    while (!open.isEmpty()) {
      EstimatedNode node = open.remove();
      expected.put(node.node(), node.rows().output());
      open.addAll(node.inputs());
      open.addAll(node.subplans());
    }
    return expected;
  }

  /** As {@link FirstMatch#rowsBefore}. */
  public List<Double> rowsBeforeFirstMatch(
      List<Plan> plans, BiFunction<String, String, Optional<Table>> tables) {
    return earlyExit
        .sample()
        .map(matches -> matches.rowsBefore(plans, tables))
        .orElseGet(() -> Collections.nCopies(plans.size(), 0.0));
  }

  public PlannerCosts costs() {
    return costs;
  }

  public TimeModel time() {
    return time;
  }

  /** The names of the rules that can be switched off. */
  public List<String> corrections() {
    return Stream.of(rows.rules(), time.rules(), Stream.of(earlyExit))
        .flatMap(rules -> rules)
        .filter(Correction.class::isInstance)
        .map(rule -> rule.getClass().getSimpleName())
        .toList();
  }

  public CostModel without(String correction) {
    Predicate<Object> kept = rule -> !rule.getClass().getSimpleName().equals(correction);
    return new CostModel(
        costs,
        rows.keeping(kept),
        time.keeping(kept),
        features,
        kept.test(earlyExit) ? earlyExit : EarlyExit.NONE);
  }

  private PlanWork work(Plan plan, EstimatedNode root, QueryProfile query) {
    return time.work(plan, new LoopEstimator(query, 1).run(root), query);
  }

  /** A sampled call's blocks lie between those of the planner's early exit and those of none. */
  private QueryProfile withObservedExit(Plan today, QueryProfile query) {
    if (!query.observation().ofTheseValues()) {
      return query;
    }
    EstimatedNode root = rows.count(today, query);
    double touched = query.observation().blocks().orElseThrow();
    for (EarlyExit.Driver driver : EarlyExit.drivers(root).toList()) {
      double least = work(today, root, query.with(earlyExit.observing(driver, 0))).work().blocks();
      double most = work(today, root, query.with(earlyExit.observing(driver, 1))).work().blocks();
      if (most > 2 * least) {
        return query.with(
            earlyExit.observing(
                driver, Math.max(0, Math.min(1, (touched - least) / (most - least)))));
      }
    }
    return query;
  }

  private Runs run(Plan plan, QueryProfile query, Set<String> newIndexes) {
    EstimatedNode root = rows.count(plan, query);
    NodeExecution expected = new LoopEstimator(query, 1).run(root);
    PlanWork work = time.work(plan, expected, query);
    boolean loops = plan.nodes().stream().anyMatch(node -> node.is(NodeType.NESTED_LOOP));
    NodeExecution pessimistic = loops ? new LoopEstimator(query, JOIN_ERROR).run(root) : expected;
    double excess = loops ? time.excess(time.work(plan, pessimistic, query), work) : 0;
    return new Runs(
        root, work, excess, features.of(plan, query, expected, pessimistic, newIndexes));
  }
}
