package amaze.whatif;

/**
 * What one call of a statement took under a plan with new indexes, in milliseconds.
 *
 * @param before under today's plan
 * @param isLowerBound whether the call was stopped at its limit
 * @param isRejected whether no set of indexes may lead to this plan, whatever else that set saves
 */
public record Measurement(double before, double after, boolean isLowerBound, boolean isRejected) {
  public double ratio() {
    return after / Math.max(1e-6, before);
  }
}
