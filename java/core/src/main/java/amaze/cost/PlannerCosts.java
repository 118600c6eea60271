package amaze.cost;

import amaze.catalog.Table;

/** PostgreSQL's default cost constants, by which row counts are read back from a node's cost. */
final class PlannerCosts {
  /** cpu_tuple_cost. */
  static final double ROW = 0.01;

  /** cpu_operator_cost. */
  static final double OPERATOR = 0.0025;

  /** cpu_index_tuple_cost. */
  static final double INDEX_ENTRY = 0.005;

  /** random_page_cost. */
  static final double RANDOM_PAGE = 4;

  private PlannerCosts() {}

  /** Without a filter. */
  static double seqScan(Table table) {
    return Math.max(1, (double) table.storage().pages() + table.storage().rows() * ROW);
  }
}
