package amaze.cost;

import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;

/**
 * The planner's cost constants, by which row counts are read back from a node's cost: in their
 * order, seq_page_cost, random_page_cost, cpu_tuple_cost, cpu_index_tuple_cost and
 * cpu_operator_cost.
 *
 * @param skipScans whether a B-tree scan can skip over the values of a key that has no condition
 */
public record PlannerCosts(
    double sequentialPage,
    double randomPage,
    double row,
    double indexEntry,
    double operator,
    boolean skipScans) {
  /** Of a B-tree with narrow keys. */
  public static final double ENTRIES_PER_PAGE = 300;

  static PlannerCosts of(Database database) {
    Row row =
        database.row(
            "SELECT current_setting('seq_page_cost') AS sequential, current_setting('random_page_cost') AS random,"
                + " current_setting('cpu_tuple_cost') AS tuple, current_setting('cpu_index_tuple_cost') AS entry,"
                + " current_setting('cpu_operator_cost') AS operator,"
                + " current_setting('server_version_num')::int >= 180000 AS skips");
    return new PlannerCosts(
        row.number("sequential"),
        row.number("random"),
        row.number("tuple"),
        row.number("entry"),
        row.number("operator"),
        row.isTrue("skips"));
  }

  /** How many of a table's pages hold this many rows that lie anywhere (Mackert and Lohman). */
  public static double pages(Table table, double rows) {
    double all = Math.max(1, (double) table.storage().pages());
    return Math.min(all, Math.ceil(2 * all * rows / (2 * all + rows)));
  }

  /** A bitmap scan reads the pages in order, so the more of them, the more sequential it is. */
  public double bitmapFetch(Table table, double rows) {
    double pages = pages(table, rows);
    double sequential = Math.sqrt(pages / Math.max(1, (double) table.storage().pages()));
    return pages * (randomPage - (randomPage - sequentialPage) * sequential)
        + rows * (row + 2 * operator);
  }

  /** Without a filter. */
  public double seqScan(Table table) {
    return Math.max(
        1, (double) table.storage().pages() * sequentialPage + table.storage().rows() * row);
  }
}
