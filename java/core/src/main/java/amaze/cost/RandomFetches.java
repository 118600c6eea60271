package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * A heap row costs more where it lies far from the one before. The planner tells that from
 * correlation alone, which misses equal values that were written together. A sample shows those.
 */
record RandomFetches(SampledStatistics sampled, ScanConditions conditions)
    implements WorkRule, Correction {
  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    PlanNode node = execution.node();
    if (!node.is(NodeType.INDEX_SCAN, NodeType.BITMAP_HEAP_SCAN)) {
      return;
    }
    Optional<Table> table = query.graph().table(node.alias());
    double fetches =
        execution.rowsRead() * table.flatMap(its -> scatter(node, its, query)).orElse(1.0);
    if (node.is(NodeType.INDEX_SCAN)) {
      work.add(Operation.RANDOM_FETCH, fetches).addBlocks(fetches);
    } else {
      // A bitmap visits each block once.
      double pages =
          execution.loops() * table.map(its -> (double) its.storage().pages()).orElse(fetches);
      work.add(Operation.BITMAP_RANDOM_FETCH, fetches).addBlocks(Math.min(fetches, pages / 2));
    }
  }

  /** A scan without a condition follows the first key of its index. */
  private Optional<Double> scatter(PlanNode scan, Table table, QueryProfile query) {
    // The rows of one key can lie in as many blocks, however well the keys follow the table's
    // order.
    boolean looksUp =
        !query.graph().clauses(scan, Clause.INDEX_COND, Clause.RECHECK_COND).equalities().isEmpty();
    return query
        .graph()
        .firstIndexColumn(scan)
        .or(
            () ->
                conditions.index(scan, table, query).flatMap(index -> index.keys().get(0).column()))
        .map(
            column ->
                looksUp && 2 * column.distinct() < table.storage().rows()
                    ? sampled.blocksPerRow(table, column)
                    : sampled.scatter(table, column));
  }
}
