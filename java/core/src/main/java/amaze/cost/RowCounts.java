package amaze.cost;

/**
 * The rows that pass through a node each time that it runs. They are not rounded.
 *
 * @param input those before its filters: what an index returns, what its inputs give or, for a
 *     join, the pairs that its keys bring together
 * @param matches for a join, the inner rows that one outer row meets
 */
record RowCounts(double output, double input, double matches) {
  RowCounts(double output, double input) {
    this(output, input, 1);
  }
}
