package amaze.whatif.simulated;

import amaze.catalog.Table;
import amaze.cost.PlannerCosts;

/** The cost of reading rows through an index, after cost_bitmap_heap_scan of PostgreSQL. */
record ScanCosts(PlannerCosts planner) {

  /** A search of a GIN or GiST index reads more pages before its first row than one of a B-tree. */
  private static final double INVERTED_PAGES = 4;

  double search(IndexPath path, double rows) {
    double descents =
        path.indexes().stream().mapToDouble(index -> index.isInverted() ? INVERTED_PAGES : 1).sum();
    return (descents + rows / PlannerCosts.ENTRIES_PER_PAGE) * planner.randomPage()
        + rows * 3 * planner.operator();
  }

  double fetchInOrder(Table table, double rows) {
    return PlannerCosts.pages(table, rows) * planner.randomPage()
        + rows * (planner.row() + 2 * planner.operator());
  }
}
