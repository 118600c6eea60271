package amaze.search;

/**
 * What an index configuration saves and takes. Savings are in milliseconds, less index maintenance.
 *
 * @param objective what the search maximises: the saving, adjusted for risk and less the penalties
 * @param predicted the saving that a user is shown
 */
record Score(double objective, double predicted, long bytes, int count) {
  /** Sums of the same times in another order differ in their last digits. */
  private static final double ROUNDING = 1e-9;

  /** Whether a budget that holds both may return this one in place of the other. */
  boolean supersedes(Score other, double toleratedRisk) {
    double gain = objective - other.objective;
    return exceeds(objective, other.objective)
        && !exceeds(other.predicted, predicted)
        && RiskPolicy.isWorthTheRisk(gain, predicted - other.predicted - gain, toleratedRisk);
  }

  boolean isHigherInEither(Score other) {
    return exceeds(objective, other.objective) || exceeds(predicted, other.predicted);
  }

  Score less(double margin) {
    return new Score(objective - margin, predicted, bytes, count);
  }

  private static boolean exceeds(double one, double other) {
    return one > other + ROUNDING * Math.abs(other);
  }
}
