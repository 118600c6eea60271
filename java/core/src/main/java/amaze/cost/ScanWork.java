package amaze.cost;

import amaze.catalog.Table;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;

/** The work of reading a table. */
record ScanWork() implements WorkRule {
  /**
   * The descent of a B-tree misses the processor's cache on each level past about this many rows.
   */
  private static final double CACHED_ROWS = 20_000;

  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    PlanNode node = execution.node();
    if (!node.scansTable()) {
      return;
    }
    Table table = query.graph().table(node.alias()).orElse(null);
    if (table == null || !execution.isPlainScan()) {
      work.add(Operation.OTHER_COST, execution.runCost());
      return;
    }
    double read = execution.rowsRead();
    double rows = Math.max(1, table.storage().rows());
    if (node.is(NodeType.SEQ_SCAN)) {
      work.add(Operation.SEQUENTIAL_PAGE, read / rows * (double) table.storage().pages())
          .add(Operation.SEQUENTIAL_ROW, read)
          .add(Operation.FILTER_COST, filterCost(execution, table, query.costs()));
    } else {
      work.add(Operation.INDEX_DESCENT, execution.loops())
          .add(
              Operation.UNCACHED_INDEX_LEVEL,
              execution.loops() * Math.log1p(rows / CACHED_ROWS) / Math.log(2))
          .add(Operation.INDEX_ENTRY, read)
          .add(Operation.HEAP_FETCH, node.is(NodeType.INDEX_ONLY_SCAN) ? 0 : read)
          .add(Operation.INDEX_SCAN_COST, indexScanCost(execution));
    }
  }

  /**
   * What the planner charges a sequential scan beyond its pages and rows. Subplans are counted
   * apart.
   */
  static double filterCost(NodeExecution scan, Table table, PlannerCosts costs) {
    double perRow =
        Math.max(0, scan.node().cost() - scan.node().startupCost() - costs.seqScan(table))
            / Math.max(1, table.storage().rows());
    return scan.rowsRead()
        * (scan.estimated().callsSubplans() ? Math.min(perRow, costs.row()) : perRow);
  }

  static double indexScanCost(NodeExecution scan) {
    return scan.estimated().callsSubplans() ? 0 : scan.runCost();
  }
}
