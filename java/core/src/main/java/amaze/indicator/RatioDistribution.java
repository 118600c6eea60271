package amaze.indicator;

import java.util.Optional;

/** How likely each ratio is of a statement's time with new indexes to its time of today. */
public final class RatioDistribution {
  /** From this ratio on, a statement has regressed. */
  public static final double SLOWER = 1.2;

  /** The bounds of the classes. Ratios beyond the first and the last count as those. */
  private static final double[] BOUNDS = {0.01, 0.1, 0.3, 0.55, 1 / SLOWER, SLOWER, 2, 4};

  public static final int CLASSES = BOUNDS.length - 1;

  private static final double USUAL_RISK = 0.05;
  private static final double LEAST_RISK = 0.01;

  private final double[] chances;

  RatioDistribution(double[] chances) {
    this.chances = chances;
  }

  public static int classOf(double ratio) {
    int found = 0;
    while (found < CLASSES - 1 && ratio > BOUNDS[found + 1]) {
      found++;
    }
    return found;
  }

  /** The ratio at which half of a promised saving has come. */
  public static double halfOf(double promised) {
    return (1 + promised) / 2;
  }

  /**
   * The time to try a call for each regression that such calls show. In this order, a trial finds
   * the most regressions within any time limit.
   */
  public static double timeToFind(double milliseconds, Optional<Double> risk) {
    return milliseconds / Math.max(LEAST_RISK, risk.orElse(USUAL_RISK));
  }

  /** The chance of a regression. */
  public double slower() {
    return above(SLOWER);
  }

  /** The chance that under half of the saving comes, where this ratio was promised. */
  public double fallsShort(double promised) {
    return above(halfOf(promised));
  }

  /** How badly it has foreseen this ratio: the logarithmic loss. */
  public double logLoss(double ratio) {
    return -Math.log(Math.max(1e-9, chances[classOf(ratio)]));
  }

  /** Within a class, the logarithm of the ratio is taken to be spread evenly. */
  public double above(double ratio) {
    double chance = 0;
    for (int i = 0; i < CLASSES; i++) {
      double part = Math.log(BOUNDS[i + 1] / ratio) / Math.log(BOUNDS[i + 1] / BOUNDS[i]);
      chance += chances[i] * Math.max(0, Math.min(1, part));
    }
    return Math.min(1, chance);
  }
}
