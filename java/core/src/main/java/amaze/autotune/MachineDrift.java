package amaze.autotune;

import java.util.List;

/**
 * How the machine's speed has changed between two periods, by the controls: the statements that no
 * new index has touched, and that do the same work as before.
 *
 * @param median the median logarithm of a control's time after over its time before
 */
record MachineDrift(double median, int controls) {
  static final MachineDrift UNKNOWN = new MachineDrift(0, 0);

  /** A median of fewer statements says more about them than about the machine. */
  private static final int FEWEST_CONTROLS = 3;

  /** Under other load, the same work easily takes half or twice the time. */
  private static final double DEVIATION_WITHOUT_CONTROLS = 0.45;

  static MachineDrift of(List<Double> logRatios) {
    List<Double> sorted = logRatios.stream().sorted().toList();
    int count = sorted.size();
    return count == 0
        ? UNKNOWN
        : new MachineDrift((sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2, count);
  }

  /** What excuses a slowdown. A faster machine must not make an unchanged statement look slower. */
  double slowdown() {
    return controls < FEWEST_CONTROLS ? 0 : Math.max(0, median);
  }

  /** What explains a gain. Even one control casts that much doubt. */
  double speedup() {
    return Math.max(0, -median);
  }

  /** The variance of what the controls leave unknown. */
  double uncertainty() {
    return DEVIATION_WITHOUT_CONTROLS * DEVIATION_WITHOUT_CONTROLS / (1 + controls);
  }
}
