package amaze.cost;

import amaze.catalog.Table;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;
import java.util.Set;

/** The work of reading a table, in nanoseconds, as part of a plan's {@link CostCalculator}. */
record ScanCostCalculator(JoinGraph graph, EstimatedNode flow) {
  private static final double PAGE = 2600;
  private static final double SCANNED_ROW = 45;
  private static final double PLANNED_ROW_COST = 0.01;

  /** A filter takes twice what the planner charges for it. */
  private static final double FILTER_WEIGHT = 2;

  private static final double DESCENT_COMPARISON = 100;
  private static final double INDEX_ENTRY = 100;

  /** For a row that lies far from the last one: in an index's order, and in a bitmap's. */
  private static final double SCATTERED_ROW = 1000;

  private static final double SCATTERED_IN_BITMAP = 300;

  /** A table of fewer pages stays in the processor's cache. */
  private static final int CACHED_PAGES = 3000;

  /** The share of the planner's cost that counts on top, for the disk and for dear filters. */
  private static final double COST_WEIGHT = 0.12;

  private static final double PASSED_OVER_WEIGHT = 0.5;

  /** The most that the planner charges, by default, for a row's entry and for its page. */
  private static final double ENTRY_COST = 0.05;

  private static final double PAGE_COST = 4.1;

  double nanoseconds(double runs, double share, double unit) {
    PlanNode node = flow.node();
    double cost = node.cost() - node.startupCost();
    Optional<Table> known = graph.table(node.alias());
    if (known.isEmpty()
        || !node.is(
            NodeType.SEQ_SCAN,
            NodeType.INDEX_SCAN,
            NodeType.INDEX_ONLY_SCAN,
            NodeType.BITMAP_HEAP_SCAN)) {
      return runs * share * cost * unit;
    }
    Table table = known.get();
    if (node.is(NodeType.SEQ_SCAN)) {
      return runs * share * whole(table, cost, unit);
    }
    double each = INDEX_ENTRY;
    if (!node.is(NodeType.INDEX_ONLY_SCAN) && table.storage().pages() > CACHED_PAGES) {
      each += scatter(table) * (node.is(NodeType.INDEX_SCAN) ? SCATTERED_ROW : SCATTERED_IN_BITMAP);
    }
    double descent = DESCENT_COMPARISON * Math.log(table.storage().rows() + 2) / Math.log(2);
    double fetched = fetched(table, cost);
    double charged =
        flow.callsSubplans()
            ? 0
            : (COST_WEIGHT * cost + PASSED_OVER_WEIGHT * passedOver(cost, fetched)) * unit;
    return runs * (descent + share * (fetched * each + charged));
  }

  /**
   * The cost that its rows cannot explain: an index is read whole for a search on a later column.
   */
  private double passedOver(double cost, double fetched) {
    Optional<PlanNode> bitmap = flow.node().input();
    return Math.max(
        0,
        bitmap.map(each -> each.cost() - fetched * ENTRY_COST).orElse(cost - fetched * PAGE_COST)
            - 2 * PAGE_COST);
  }

  /** A partition, or one worker's part, has a cost below that of the whole table. */
  private double whole(Table table, double cost, double unit) {
    double pages = (double) table.storage().pages();
    double rows = table.storage().rows();
    double bare = Math.max(1, pages + rows * PLANNED_ROW_COST);
    double filter = Math.max(0, cost - bare);
    if (flow.callsSubplans()) {
      filter = Math.min(filter, rows * PLANNED_ROW_COST);
    }
    return Math.min(1, cost / bare) * (pages * PAGE + rows * SCANNED_ROW)
        + filter * FILTER_WEIGHT * unit;
  }

  /** The rows that the index gives, before any filter. */
  private double fetched(Table table, double cost) {
    PlanNode node = flow.node();
    if (node.fetchedRows().isPresent()) {
      return node.fetchedRows().getAsDouble();
    }
    if (node.is(NodeType.BITMAP_HEAP_SCAN)) {
      return node.input().map(PlanNode::rows).orElse(node.rows());
    }
    if (!node.has(Clause.FILTER)) {
      return node.rows();
    }
    double rows = table.storage().rows() / Math.max(1, table.storage().partitions());
    if (!node.has(Clause.INDEX_COND)) {
      // Only its cost shows that an index is partial.
      return Math.max(node.rows(), Math.min(rows, cost / PLANNED_ROW_COST));
    }
    JoinClauses tests = graph.tests(node, Clause.INDEX_COND);
    for (JoinClauses.Equality test : tests.equalities()) {
      rows /= Math.max(1, graph.distinct(test.from(Set.of(node.alias())).left()));
    }
    return Math.max(node.rows(), tests.others() ? Math.min(rows, cost) : rows);
  }

  private double scatter(Table table) {
    return graph
        .firstSearched(flow.node())
        .flatMap(table::column)
        .map(column -> graph.scatter(table, column))
        .orElse(1.0);
  }
}
