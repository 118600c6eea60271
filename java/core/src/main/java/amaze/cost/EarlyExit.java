package amaze.cost;

/**
 * The planner assumes that the rows which pass a filter are spread evenly along an index, so that a
 * LIMIT soon ends the scan. Often they are not, and much more of the index is read.
 */
public record EarlyExit() implements TimeRule {
  private static final double USUAL_SHARE = 0.2;

  /**
   * How much of the rest of such a scan is read. A search for a word, a member or a pattern matches
   * few rows as a rule, and reads all.
   */
  public static double shareRead(QueryProfile query) {
    return query.searchesWithinValues() ? 1 : USUAL_SHARE;
  }

  @Override
  public double milliseconds(double priced, PlanWork plan, Prices prices) {
    // The unit of the planner's cost is one sequential page.
    return priced
        + prices.milliseconds(
            Operation.SEQUENTIAL_PAGE, plan.earlyExitCost() * shareRead(plan.query()));
  }
}
