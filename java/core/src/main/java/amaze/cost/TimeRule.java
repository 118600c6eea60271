package amaze.cost;

/**
 * Corrects the time of a whole plan, or the ratio of two plans' times. {@link TimeModel} has the
 * list.
 */
interface TimeRule extends Correction {
  /**
   * A statement's plan of today beside another.
   *
   * @param uncorrected the ratio of their priced times, before any rule
   * @param measured what one call takes today, as a multiple of its predicted time
   */
  record Comparison(PlanWork today, PlanWork other, double uncorrected, double measured) {}

  default double milliseconds(double priced, PlanWork plan, Prices prices) {
    return priced;
  }

  default double ratio(double priced, Comparison plans) {
    return priced;
  }
}
