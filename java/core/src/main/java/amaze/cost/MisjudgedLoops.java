package amaze.cost;

import amaze.plan.Comparison;

/**
 * Where a plan scans a table in a loop and takes far longer than predicted, the planner has
 * underestimated the number of loops. That excess goes away with the loop, whatever the costs say.
 */
record MisjudgedLoops() implements TimeRule {
  /** How many times slower than predicted a statement can be for reasons other than its plan. */
  private static final double SLOWEST_PLAUSIBLE = 7.5;

  /** The share of a plan's cost from which its loops can be to blame. */
  private static final double NOTABLE_RESCAN = 0.01;

  @Override
  public double ratio(double priced, Comparison plans) {
    PlanWork today = plans.today();
    if (priced > 1
        || plans.measured() <= SLOWEST_PLAUSIBLE
        || today.rescanCost() < today.cost() * NOTABLE_RESCAN) {
      return priced;
    }
    double explained = SLOWEST_PLAUSIBLE / plans.measured();
    double rescansLeft = plans.other().rescanCost() / Math.max(1, today.rescanCost());
    return explained * priced + (1 - explained) * Math.min(priced, rescansLeft);
  }
}
