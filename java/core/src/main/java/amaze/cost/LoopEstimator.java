package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.PlanNode;
import amaze.sql.SqlText;
import java.util.List;
import java.util.Optional;

/**
 * Follows a plan from its root down, as PostgreSQL's executor would, to tell how often each node
 * runs.
 *
 * @param joinError the factor by which each join that feeds a nested loop is taken to be
 *     underestimated
 */
record LoopEstimator(JoinGraph graph, double joinError) {
  /** The errors of many joins multiply, up to this. */
  private static final double LARGEST_ERROR = 30;

  NodeExecution run(EstimatedNode root) {
    return run(root, 1, 1);
  }

  private NodeExecution run(EstimatedNode node, double expectedLoops, double expectedShare) {
    Optional<PlanNode.Actual> actual = node.node().actual();
    double loops = actual.isPresent() ? actual.get().loops() : expectedLoops;
    double share = actual.isPresent() ? 1 : expectedShare;
    List<NodeExecution> subplans =
        node.subplans().stream()
            .map(
                subplan ->
                    run(subplan, Math.max(1, loops * share * calls(node, subplan.node())), 1))
            .toList();
    return new NodeExecution(node, loops, share, inputs(node, loops, share), subplans);
  }

  private List<NodeExecution> inputs(EstimatedNode node, double loops, double share) {
    List<EstimatedNode> inputs = node.inputs();
    return switch (node.node().type()) {
      case NESTED_LOOP -> nestedLoop(node, loops, share);
      case HASH_JOIN -> List.of(run(inputs.get(0), loops, share), run(inputs.get(1), loops, 1));
      case MERGE_JOIN -> mergeJoin(node, loops, share);
      case HASH, SORT -> each(inputs, loops, 1);
      case MATERIALIZE -> loops > 1 ? each(inputs, 1, 1) : each(inputs, loops, share);
      case MEMOIZE -> each(inputs, cacheMisses(node.node(), loops), 1);
      case LIMIT -> each(inputs, loops, share * limited(node));
      default -> each(inputs, loops, readsAllFirst(node.node()) ? 1 : share);
    };
  }

  private List<NodeExecution> each(List<EstimatedNode> inputs, double loops, double share) {
    return inputs.stream().map(input -> run(input, loops, share)).toList();
  }

  /** A join that needs one match stops at the first. */
  private List<NodeExecution> nestedLoop(EstimatedNode join, double loops, double share) {
    EstimatedNode outer = join.inputs().get(0);
    double error = Math.min(LARGEST_ERROR, Math.pow(joinError, outer.joins()));
    double read = 1;
    if (join.node().operator().innerUnique() || join.node().joinType().isSemiOrAnti()) {
      double matches = join.rows().matches();
      double found = Math.min(1, matches);
      read = 1 - found + found / (1 + Math.max(1, matches));
    }
    return List.of(
        run(outer, loops, share),
        run(
            join.inputs().get(1),
            loops * Math.max(1, outer.rows().output() * error * share),
            read));
  }

  /** It stops where one side's values end, which shows as a cost below that of its inputs. */
  private List<NodeExecution> mergeJoin(EstimatedNode join, double loops, double share) {
    double cost = join.node().cost();
    double inputs = join.inputs().stream().mapToDouble(input -> input.node().cost()).sum();
    double read = Math.min(1, cost / Math.max(0.01, inputs));
    return join.inputs().stream()
        .map(input -> run(input, loops, share * (input.node().cost() > cost / 3 ? read : 1)))
        .toList();
  }

  private double cacheMisses(PlanNode memoize, double loops) {
    double values = 1;
    for (SqlText keys : memoize.expressions(Clause.CACHE_KEY)) {
      for (Operand.Reference key : new Operand(keys.expression()).columns()) {
        values *= graph.distinct(key);
      }
    }
    return values > 1 ? -values * Math.expm1(-loops / values) : loops;
  }

  /** The share of its input that it reads. Rows that an OFFSET skips show only in its cost. */
  private static double limited(EstimatedNode limit) {
    PlanNode input = limit.inputs().get(0).node();
    double run = input.cost() - input.startupCost();
    double wanted = run > 1 ? input.rows() * (limit.node().cost() - input.startupCost()) / run : 0;
    return Math.min(
        1,
        Math.max(limit.rows().output(), wanted < input.rows() ? wanted : 0)
            / Math.max(1e-9, limit.rows().input()));
  }

  private static boolean readsAllFirst(PlanNode node) {
    PlanNode.Strategy strategy = node.operator().strategy();
    return strategy != PlanNode.Strategy.NONE && strategy != PlanNode.Strategy.SORTED;
  }

  /** In one loop of its parent, or 0 for a subplan that runs once in all. */
  private static double calls(EstimatedNode parent, PlanNode subplan) {
    PlanNode node = parent.node();
    // Only a verbose plan shows the outputs, but the cost tells a hashed subplan among them.
    if (!subplan.isCalled()
        || node.hashes(subplan)
        || (node.rows() > 1 && node.runsOf(subplan) <= 1)) {
      return 0;
    }
    boolean inArgument =
        node.is(NodeType.AGGREGATE)
            && 2 * node.runsOf(subplan) >= parent.inputs().get(0).node().rows();
    return inArgument || node.isJoin() ? parent.rows().input() : parent.rows().output();
  }
}
