package amaze.cost;

import amaze.catalog.Table;

/**
 * Errors in row counts multiply, so a plan that looks far slower than a few passes over its tables
 * is seldom that slow. Its excess counts logarithmically, or it would hold nearly all of a
 * workload's time.
 */
record ImplausibleTimes() implements TimeRule {
  private static final double PLAUSIBLE_PASSES = 6;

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
}
