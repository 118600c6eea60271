package amaze.cost;

import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.List;
import java.util.stream.Stream;

/**
 * How often a node runs, and how much of its output is read.
 *
 * @param loops as EXPLAIN ANALYZE counts them
 * @param share of its rows, those that its parent asks for in one loop
 */
record NodeExecution(
    EstimatedNode estimated,
    double loops,
    double share,
    List<NodeExecution> inputs,
    List<NodeExecution> subplans) {
  PlanNode node() {
    return estimated.node();
  }

  RowCounts rows() {
    return estimated.rows();
  }

  /** Over all loops. */
  double rowsReturned() {
    return loops * share * rows().output();
  }

  /** Over all loops, before its filters. */
  double rowsRead() {
    return loops * share * rows().input();
  }

  /** The planner's cost past its start-up, over all loops. */
  double runCost() {
    return loops * share * (node().cost() - node().startupCost());
  }

  /** Whether it reads a table in one of the four usual ways. */
  boolean isPlainScan() {
    return node()
        .is(
            NodeType.SEQ_SCAN,
            NodeType.INDEX_SCAN,
            NodeType.INDEX_ONLY_SCAN,
            NodeType.BITMAP_HEAP_SCAN);
  }

  /** Its inputs, then its subplans. */
  List<NodeExecution> children() {
    return subplans.isEmpty() ? inputs : Stream.concat(inputs.stream(), subplans.stream()).toList();
  }
}
