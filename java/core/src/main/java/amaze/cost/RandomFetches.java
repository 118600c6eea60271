package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;

/**
 * A heap row costs more where it lies far from the one before. The planner tells that from
 * correlation alone, which misses equal values that were written together. A sample shows those.
 */
record RandomFetches(SampledStatistics sampled) implements WorkRule, Correction {
  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    PlanNode node = execution.node();
    if (node.is(NodeType.INDEX_SCAN, NodeType.BITMAP_HEAP_SCAN)) {
      JoinGraph graph = query.graph();
      double scatter =
          graph
              .table(node.alias())
              .flatMap(
                  table ->
                      graph.firstIndexColumn(node).map(column -> sampled.scatter(table, column)))
              .orElse(1.0);
      work.add(
          node.is(NodeType.INDEX_SCAN) ? Operation.RANDOM_FETCH : Operation.BITMAP_RANDOM_FETCH,
          execution.rowsRead() * scatter);
    }
  }
}
