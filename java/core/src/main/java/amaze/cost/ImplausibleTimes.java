package amaze.cost;

import amaze.catalog.Table;
import amaze.plan.Comparison;

/**
 * Errors in row counts multiply, so a plan that looks far slower than a few passes over its tables
 * is seldom that slow. Its excess counts logarithmically, or it would hold nearly all of a
 * workload's time.
 */
record ImplausibleTimes() implements TimeRule {
  private static final double PLAUSIBLE_PASSES = 6;
  private static final double PLAUSIBLE_SLOWDOWN = 10;
  private static final double FAR_QUICKER = 0.5;

  @Override
  public double milliseconds(double priced, PlanWork plan, Prices prices) {
    double pass = prices.milliseconds(Operation.CALL, 1);
    for (Table table : plan.query().tables()) {
      pass += prices.seqScan((double) table.storage().pages(), table.storage().rows());
    }
    double plausible = PLAUSIBLE_PASSES * pass;
    return priced <= plausible
        ? priced
        : plausible * (1 + Math.log1p(Math.log(priced / plausible)));
  }

  /**
   * Two implausible times would look alike. So a slowdown is taken from the times as they were
   * priced, and so is a gain as far as a measured time bears them out. Where the calls are far
   * quicker even than the reduced time, both plans are likely to share an error.
   */
  @Override
  public double ratio(double priced, Comparison plans) {
    double raw = plans.uncorrected();
    if (raw >= 1) {
      return raw <= PLAUSIBLE_SLOWDOWN
          ? raw
          : PLAUSIBLE_SLOWDOWN * (1 + Math.log(raw / PLAUSIBLE_SLOWDOWN));
    }
    return Math.max(
        raw,
        plans.measured() < FAR_QUICKER
            ? Math.min(priced, Math.sqrt(raw))
            : priced / Math.max(1, plans.measured()));
  }
}
