package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Plan;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import amaze.sql.SqlText;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * The work of running a plan, which follows time better than the planner's cost does. It takes the
 * rows of {@link CardinalityEstimator}, and prices each step by what it was measured to take on
 * cached data. The prices are nanoseconds. Only their ratios matter, and the result is in units of
 * about one sequential page, as costs are.
 */
public final class CostCalculator {
  public static final double MILLISECONDS = 0.004;

  private static final double UNIT = MILLISECONDS * 1e6;
  private static final double PASSED_ROW = 150;
  private static final double COMPARED_PAIR = 35;
  private static final double JOINED_ROW = 120;
  private static final double MERGED_ROW = 90;
  private static final double MEMO_LOOKUP = 450;
  private static final double SORT_COMPARISON = 60;
  private static final double AGGREGATED_ROW = 120;
  private static final double AGGREGATE_WEIGHT = 1.5;
  private static final double GROUP_LOOKUP = 200;
  private static final double HASHED_ROW = 280;
  private static final double PROBE = 40;

  /** A hash table of this many rows has left the processor's cache, and each probe pays for it. */
  private static final double LARGE_HASH = 300_000;

  private static final double CACHE_MISS = 750;

  /** Where a join's rows are misjudged they are too few as a rule, and the errors multiply. */
  private static final double ERROR_OF_A_JOIN = 1.7;

  private static final double WORST_ERROR = 30;

  /**
   * The effort of a plan.
   *
   * @param exposure what comes on top if the joins that feed its loops give more rows than counted
   */
  public record CostEstimate(double expected, double exposure, PlanFeatures features) {}

  private final JoinGraph graph;
  private final double errorOfJoin;
  private final IdentityHashMap<EstimatedNode, PlanFeatureExtractor.Work> trace =
      new IdentityHashMap<>();

  private CostCalculator(JoinGraph graph, double errorOfJoin) {
    this.graph = graph;
    this.errorOfJoin = errorOfJoin;
  }

  /** The new indexes are named as the plan shows them. */
  public static CostEstimate of(Plan plan, JoinGraph graph, Set<String> newIndexes) {
    EstimatedNode estimated = CardinalityEstimator.of(plan.root(), graph);
    CostCalculator counted = new CostCalculator(graph, 1);
    CostCalculator feared = new CostCalculator(graph, ERROR_OF_A_JOIN);
    double expected = counted.work(estimated, 1, 1) / UNIT;
    boolean loops = plan.nodes().stream().anyMatch(node -> node.is(NodeType.NESTED_LOOP));
    double exposure = loops ? feared.work(estimated, 1, 1) / UNIT - expected : 0;
    return new CostEstimate(
        expected,
        exposure,
        new PlanFeatureExtractor(graph, newIndexes, counted.trace, feared.trace)
            .features(plan, estimated));
  }

  /**
   * @param runs how often the node is started
   * @param share how much of its output is asked for each time
   */
  private double work(EstimatedNode estimated, double runs, double share) {
    double work = own(estimated, runs, share);
    for (EstimatedNode subplan : estimated.subplans()) {
      double calls =
          runsOnce(estimated.node(), subplan.node())
              ? 1
              : runs * share * callers(estimated, subplan.node());
      work += work(subplan, Math.max(1, calls), 1);
    }
    trace.put(estimated, new PlanFeatureExtractor.Work(runs, share, work / UNIT));
    return work;
  }

  private double own(EstimatedNode estimated, double runs, double share) {
    PlanNode node = estimated.node();
    if (node.scansTable()) {
      return new ScanCostCalculator(graph, estimated).nanoseconds(runs, share, UNIT);
    }
    double rows = estimated.rows();
    return switch (node.type()) {
      case NESTED_LOOP -> loop(estimated, runs, share);
      case HASH_JOIN -> hashJoin(estimated, runs, share);
      case MERGE_JOIN -> mergeJoin(estimated, runs, share);
      case HASH -> inputs(estimated, runs, 1) + runs * rows * HASHED_ROW;
      case MATERIALIZE -> runs > 1 ? inputs(estimated, 1, 1) : inputs(estimated, runs, share);
      case MEMOIZE -> inputs(estimated, misses(node, runs), 1) + runs * MEMO_LOOKUP;
      case SORT -> inputs(estimated, runs, 1) + runs * sort(rows, rows);
      case INCREMENTAL_SORT -> inputs(estimated, runs, share) + runs * share * sort(rows, 30);
      case MODIFY_TABLE, LOCK_ROWS -> inputs(estimated, runs, share);
      case LIMIT -> inputs(estimated, runs, share * limited(estimated));
      case AGGREGATE, WINDOW_AGG, GROUP, UNIQUE, SET_OP -> aggregate(estimated, runs, share);
      default ->
          inputs(estimated, runs, share)
              + runs * share * Math.max(estimated.taken() * PASSED_ROW, planned(estimated) * UNIT);
    };
  }

  private double inputs(EstimatedNode estimated, double runs, double share) {
    double work = 0;
    for (EstimatedNode input : estimated.inputs()) {
      work += work(input, runs, share);
    }
    return work;
  }

  private double loop(EstimatedNode estimated, double runs, double share) {
    EstimatedNode outer = estimated.inputs().get(0);
    EstimatedNode inner = estimated.inputs().get(1);
    double error = Math.min(WORST_ERROR, Math.pow(errorOfJoin, outer.joins()));
    double turns = runs * Math.max(1, outer.rows() * error * share);
    double read = 1;
    if (estimated.node().operator().innerUnique() || estimated.node().joinType().isSemiOrAnti()) {
      double found = Math.min(1, estimated.matches());
      read = 1 - found + found / (1 + Math.max(1, estimated.matches()));
    }
    double offered = inner.node().fetchedRows().orElse(inner.rows());
    return work(outer, runs, share)
        + work(inner, turns, read)
        + turns * read * offered * COMPARED_PAIR;
  }

  private double hashJoin(EstimatedNode estimated, double runs, double share) {
    EstimatedNode outer = estimated.inputs().get(0);
    EstimatedNode hash = estimated.inputs().get(1);
    double probe = PROBE + missed(hash.rows());
    return work(outer, runs, share)
        + work(hash, runs, 1)
        + runs * share * (outer.rows() * probe + estimated.compared() * JOINED_ROW);
  }

  /** It stops where one side's values end, which shows as a cost below that of its inputs. */
  private double mergeJoin(EstimatedNode estimated, double runs, double share) {
    double cost = estimated.node().cost();
    double inputs = estimated.inputs().stream().mapToDouble(input -> input.node().cost()).sum();
    double read = Math.min(1, cost / Math.max(0.01, inputs));
    double work = runs * share * estimated.compared() * JOINED_ROW;
    for (EstimatedNode input : estimated.inputs()) {
      double part = share * (input.node().cost() > cost / 3 ? read : 1);
      work += work(input, runs, part) + runs * part * input.rows() * MERGED_ROW;
    }
    return work;
  }

  /** The planner's cost for each row tells how many aggregates there are, and how dear. */
  private double aggregate(EstimatedNode estimated, double runs, double share) {
    PlanNode.Strategy strategy = estimated.node().operator().strategy();
    double part =
        strategy == PlanNode.Strategy.SORTED || strategy == PlanNode.Strategy.NONE ? share : 1;
    double plannedRows =
        estimated.inputs().stream().mapToDouble(input -> input.node().rows()).sum();
    double each =
        AGGREGATED_ROW
            + AGGREGATE_WEIGHT
                * Math.min(0.1, planned(estimated) / Math.max(1, plannedRows))
                * UNIT;
    if (strategy == PlanNode.Strategy.HASHED || strategy == PlanNode.Strategy.MIXED) {
      each += GROUP_LOOKUP + missed(estimated.rows());
    }

    return inputs(estimated, runs, part) + runs * part * estimated.taken() * each;
  }

  private double misses(PlanNode memo, double runs) {
    double values = 1;
    for (SqlText key : memo.expressions(Clause.CACHE_KEY)) {
      for (Operand.Reference column : new Operand(key.tokens()).columns()) {
        values *= graph.distinct(column);
      }
    }
    return values > 1 ? -values * Math.expm1(-runs / values) : runs;
  }

  /** The planner's own share where rows are skipped too, as its cost tells. */
  private static double limited(EstimatedNode limit) {
    PlanNode node = limit.node();
    PlanNode input = limit.inputs().get(0).node();
    double run = input.cost() - input.startupCost();
    double wanted = run > 1 ? input.rows() * (node.cost() - input.startupCost()) / run : 0;
    return Math.min(
        1,
        Math.max(limit.rows(), wanted < input.rows() ? wanted : 0) / Math.max(1e-9, limit.taken()));
  }

  private static double missed(double hashedRows) {
    return CACHE_MISS * Math.min(1, hashedRows / LARGE_HASH);
  }

  private static double sort(double rows, double together) {
    return rows * Math.log(together + 2) / Math.log(2) * SORT_COMPARISON;
  }

  /** What the planner charges a node beyond its children, such as for a function or for workers. */
  private static double planned(EstimatedNode estimated) {
    PlanNode node = estimated.node();
    return !estimated.callsSubplans() && !node.is(NodeType.CTE_SCAN)
        ? Math.max(0, node.cost() - node.children().stream().mapToDouble(PlanNode::cost).sum())
        : 0;
  }

  /** The rows for which a subplan is called: a filter with one keeps about a third of them. */
  private static double callers(EstimatedNode estimated, PlanNode subplan) {
    PlanNode node = estimated.node();
    boolean inArgument =
        node.is(NodeType.AGGREGATE)
            && 2 * node.runsOf(subplan) >= estimated.inputs().get(0).node().rows();
    return inArgument || node.isJoin()
        ? estimated.taken()
        : estimated.rows() * (node.has(Clause.FILTER) ? 3 : 1);
  }

  private static boolean runsOnce(PlanNode node, PlanNode subplan) {
    if (!subplan.isCalled()) {
      return true;
    }
    // Only a verbose plan shows the outputs, but the cost tells a hashed subplan among them.
    return node.hashes(subplan) || (node.rows() > 1 && node.runsOf(subplan) <= 1);
  }
}
