package amaze.indicator;

import amaze.plan.PlanFeatures;

/**
 * What became of one statement when indexes were built.
 *
 * @param group outcomes of one statement share it, so that none is tested on its twin
 * @param promised the ratio of the time after to the time before, as amaze foresaw it
 * @param ratio the same, as measured
 */
public record MeasuredPlanPair(
    String group, PlanFeatures before, PlanFeatures after, double promised, double ratio) {
  public boolean isSlower() {
    return ratio > RatioDistribution.SLOWER;
  }

  public double[] change() {
    return new PlanAggregates(before).change(new PlanAggregates(after), promised);
  }
}
