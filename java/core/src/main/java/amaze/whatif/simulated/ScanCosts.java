package amaze.whatif.simulated;

import amaze.catalog.Table;
import amaze.cost.PlannerCosts;

/** The cost of reading rows through an index, after cost_bitmap_heap_scan of PostgreSQL. */
record ScanCosts(PlannerCosts costs) {

  /** A search of a GIN or GiST index reads more pages before its first row than one of a B-tree. */
  private static final double INVERTED_PAGES = 4;

  /** How many of a table's pages hold this many rows that lie anywhere (Mackert and Lohman). */
  static double pages(Table table, double rows) {
    double all = Math.max(1, (double) table.storage().pages());
    return Math.min(all, Math.ceil(2 * all * rows / (2 * all + rows)));
  }

  double search(IndexPath path, double rows) {
    double descents =
        path.indexes().stream().mapToDouble(index -> index.isInverted() ? INVERTED_PAGES : 1).sum();
    return (descents + rows / PlannerCosts.ENTRIES_PER_PAGE) * costs.randomPage()
        + rows * 3 * costs.operator();
  }

  /** In the order of the pages, so that the more of them it reads, the more sequential it is. */
  double fetch(Table table, double rows) {
    double pages = pages(table, rows);
    double sequential = Math.sqrt(pages / Math.max(1, (double) table.storage().pages()));
    return pages * (costs.randomPage() - (costs.randomPage() - costs.sequentialPage()) * sequential)
        + rows * (costs.row() + 2 * costs.operator());
  }

  double fetchInOrder(Table table, double rows) {
    return pages(table, rows) * costs.randomPage() + rows * (costs.row() + 2 * costs.operator());
  }
}
