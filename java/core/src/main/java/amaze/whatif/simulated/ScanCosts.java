package amaze.whatif.simulated;

import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;

/** The cost of reading rows through an index, after cost_bitmap_heap_scan of PostgreSQL. */
public record ScanCosts(double sequentialPage, double randomPage, double tuple, double operator) {
  private static final double ENTRIES_PER_PAGE = 300;

  /** A search of a GIN or GiST index reads more pages before its first row than one of a B-tree. */
  private static final double INVERTED_PAGES = 4;

  public static ScanCosts of(Database database) {
    Row row =
        database.row(
            "SELECT current_setting('seq_page_cost') AS sequential, current_setting('random_page_cost') AS random,"
                + " current_setting('cpu_tuple_cost') AS tuple, current_setting('cpu_operator_cost') AS operator");
    return new ScanCosts(
        row.number("sequential"),
        row.number("random"),
        row.number("tuple"),
        row.number("operator"));
  }

  /** How many of a table's pages hold this many rows that lie anywhere (Mackert and Lohman). */
  static double pages(Table table, double rows) {
    double all = Math.max(1, (double) table.storage().pages());
    return Math.min(all, Math.ceil(2 * all * rows / (2 * all + rows)));
  }

  double search(IndexPath path, double rows) {
    double descents =
        path.indexes().stream().mapToDouble(index -> index.isInverted() ? INVERTED_PAGES : 1).sum();
    return (descents + rows / ENTRIES_PER_PAGE) * randomPage + rows * 3 * operator;
  }

  /** In the order of the pages, so that the more of them it reads, the more sequential it is. */
  double fetch(Table table, double rows) {
    double pages = pages(table, rows);
    double sequential = Math.sqrt(pages / Math.max(1, (double) table.storage().pages()));
    return pages * (randomPage - (randomPage - sequentialPage) * sequential)
        + rows * (tuple + 2 * operator);
  }

  double fetchInOrder(Table table, double rows) {
    return pages(table, rows) * randomPage + rows * (tuple + 2 * operator);
  }

  double wholeScan(Table table) {
    return (double) table.storage().pages() * sequentialPage + table.storage().rows() * tuple;
  }
}
