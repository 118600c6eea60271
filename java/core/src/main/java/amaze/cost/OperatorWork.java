package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.List;

/** The work of each node that reads no table. */
record OperatorWork() implements WorkRule {
  /** A hash table of this many rows has left the processor's cache. */
  private static final double LARGE_HASH = 300_000;

  /** The rows that an incremental sort takes at a time: DEFAULT_MIN_GROUP_SIZE. */
  private static final double SORTED_TOGETHER = 32;

  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    if (execution.node().scansTable()) {
      return;
    }
    List<NodeExecution> inputs = execution.inputs();
    double received = inputs.stream().mapToDouble(NodeExecution::rowsReturned).sum();
    switch (execution.node().type()) {
      case NESTED_LOOP -> {
        NodeExecution inner = inputs.get(1);
        work.add(
            Operation.NESTED_LOOP_PAIR,
            inner.node().fetchedRows().isPresent() ? inner.rowsRead() : inner.rowsReturned());
      }
      case HASH_JOIN -> {
        double probes = inputs.get(0).rowsReturned();
        work.add(Operation.HASH_PROBE, probes)
            .add(Operation.CACHE_MISS, probes * missRate(inputs.get(1).rows().output()))
            .add(Operation.JOINED_ROW, execution.rowsRead());
      }
      case MERGE_JOIN ->
          work.add(Operation.MERGED_ROW, received).add(Operation.JOINED_ROW, execution.rowsRead());
      case HASH -> work.add(Operation.HASHED_ROW, received);
      case MEMOIZE -> work.add(Operation.MEMOIZE_LOOKUP, execution.loops());
      // Under a LIMIT, a sort keeps only the rows that are asked for. Equal keys need no order.
      case SORT ->
          work.add(
              Operation.SORT_COMPARISON,
              received
                  * log2(
                      Math.min(
                          execution.rows().output() * execution.share(),
                          query
                              .graph()
                              .combinations(execution.node().expressions(Clause.SORT_KEY)))));
      case INCREMENTAL_SORT ->
          work.add(Operation.SORT_COMPARISON, received * log2(SORTED_TOGETHER));
      case AGGREGATE, WINDOW_AGG, GROUP, UNIQUE, SET_OP -> aggregate(execution, received, work);
      case MATERIALIZE, MODIFY_TABLE, LOCK_ROWS, LIMIT -> {}
      default -> {
        double cost = execution.loops() * execution.share() * ownCost(execution);
        work.add(Operation.PASSED_ROW, execution.rowsRead())
            .add(
                Operation.OTHER_COST,
                Math.max(0, cost - execution.rowsRead() * query.costs().row()));
      }
    }
  }

  /** The comparisons of a binary search among this many. */
  private static double log2(double rows) {
    return Math.log(rows + 2) / Math.log(2);
  }

  /** The planner's cost for each row tells how many aggregates there are, and how expensive. */
  private static void aggregate(NodeExecution execution, double received, Work work) {
    double plannedRows =
        execution.inputs().stream().mapToDouble(input -> input.node().rows()).sum();
    work.add(Operation.AGGREGATED_ROW, received)
        .add(
            Operation.AGGREGATE_COST,
            received * Math.min(0.1, ownCost(execution) / Math.max(1, plannedRows)));
    PlanNode.Strategy strategy = execution.node().operator().strategy();
    if (strategy == PlanNode.Strategy.HASHED || strategy == PlanNode.Strategy.MIXED) {
      work.add(Operation.GROUP_LOOKUP, received)
          .add(Operation.CACHE_MISS, received * missRate(execution.rows().output()));
    }
  }

  private static double missRate(double hashedRows) {
    return Math.min(1, hashedRows / LARGE_HASH);
  }

  /** What the planner charges a node beyond its children, such as for a function or for workers. */
  private static double ownCost(NodeExecution execution) {
    PlanNode node = execution.node();
    return execution.estimated().callsSubplans() || node.is(NodeType.CTE_SCAN)
        ? 0
        : Math.max(0, node.cost() - node.children().stream().mapToDouble(PlanNode::cost).sum());
  }
}
