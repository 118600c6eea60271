package amaze.cost;

import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;

/** The work of reading a table. */
record ScanWork() implements WorkRule {
  /**
   * The descent of a B-tree misses the processor's cache on each level past about this many rows.
   */
  private static final double CACHED_ROWS = 20_000;

  private static final double BLOCKS_PER_DESCENT = 3;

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
    double pages = read / rows * (double) table.storage().pages();
    if (node.is(NodeType.SEQ_SCAN)) {
      work.addBlocks(pages)
          .add(Operation.SEQUENTIAL_PAGE, pages)
          .add(Operation.SEQUENTIAL_ROW, read)
          .add(Operation.FILTER_COST, filterCost(execution, table, query.costs()));
    } else {
      work.addBlocks(BLOCKS_PER_DESCENT * execution.loops() + read / PlannerCosts.ENTRIES_PER_PAGE)
          .addBlocks(node.is(NodeType.INDEX_ONLY_SCAN) ? 0 : pages)
          .add(Operation.INDEX_DESCENT, execution.loops())
          .add(
              Operation.UNCACHED_INDEX_LEVEL,
              execution.loops() * Math.log1p(rows / CACHED_ROWS) / Math.log(2))
          .add(Operation.INDEX_ENTRY, entries(execution))
          .add(
              node.is(NodeType.BITMAP_HEAP_SCAN) ? Operation.BITMAP_ROW : Operation.HEAP_FETCH,
              node.is(NodeType.INDEX_ONLY_SCAN) ? 0 : read)
          .add(Operation.INDEX_SCAN_COST, indexScanCost(execution, table, query.costs()));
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

  /** A BitmapAnd reads all entries of each of its indexes. */
  private static double entries(NodeExecution scan) {
    return scan.node()
        .input()
        .filter(bitmap -> bitmap.is(NodeType.BITMAP_AND))
        .map(and -> scan.loops() * and.inputs().stream().mapToDouble(PlanNode::rows).sum())
        .orElse(scan.rowsRead());
  }

  /**
   * The planner's cost is that of the rows that it expects to fetch, where the plan shows those. A
   * BitmapAnd that counts a condition twice expects fewer than its own scan returns.
   */
  static double indexScanCost(NodeExecution scan, Table table, PlannerCosts costs) {
    PlanNode node = scan.node();
    double planned =
        node.input()
            .map(PlanNode::rows)
            .orElse(node.has(Clause.FILTER) ? scan.rows().input() : node.rows());
    double cost = scan.runCost();
    if (planned < node.rows() && node.is(NodeType.BITMAP_HEAP_SCAN)) {
      cost *=
          costs.bitmapFetch(table, node.rows()) / costs.bitmapFetch(table, Math.max(1, planned));
      planned = node.rows();
    }
    double counted = Math.min(1, Math.max(1, scan.rows().input()) / Math.max(1, planned));
    return scan.estimated().callsSubplans() ? 0 : counted * cost;
  }
}
