package amaze.autotune;

import amaze.history.statements.ExecutionStats;
import amaze.history.statements.StatementHistory;
import amaze.text.Phrases;
import java.util.List;

/**
 * One statement before and after a change of indexes, and the test of whether its time has moved.
 * The test is on the logarithm of the time per call.
 *
 * @param drift the logarithm of what has happened to the statements that the change has not touched
 * @param swing the standard deviation of that logarithm from one period to the next, with no change
 *     at all
 */
record LatencyChangeTest(ExecutionStats before, ExecutionStats after, double drift, double swing) {
  /** Even many calls on a quiet machine differ by about this much from one period to the next. */
  private static final double LEAST_SWING = 0.08;

  /** Standard errors: a revert takes more than a pass, and more still among many statements. */
  private static final double TO_BE_SLOWER = 2.75;

  private static final double TO_BE_FASTER = 2;

  /** A mean that is this uncertain rests on a call or two, which may have waited for a lock. */
  private static final double MOST_UNCERTAINTY = 0.25;

  /** From this ratio on, one more page a call is sign enough that the work has changed. */
  private static final double GROSS = 3;

  /** With the swing of these periods, if there are enough of them to show a larger one. */
  static LatencyChangeTest of(
      ExecutionStats before, ExecutionStats after, double drift, List<Double> logTimesByPeriod) {
    double mean = logTimesByPeriod.stream().mapToDouble(time -> time).average().orElse(0);
    double squares =
        logTimesByPeriod.stream().mapToDouble(time -> (time - mean) * (time - mean)).sum();
    double swing =
        logTimesByPeriod.size() < 3 ? 0 : Math.sqrt(squares / (logTimesByPeriod.size() - 1));
    return new LatencyChangeTest(before, after, drift, Math.max(LEAST_SWING, swing));
  }

  /** The milliseconds that a call takes less, at the load and the rows of the time before. */
  double gain() {
    return before.millisecondsPerCall() * (1 - after.millisecondsPerCall() / expected());
  }

  /**
   * Whether it is slower beyond doubt. A busy machine makes the same work take longer, but only
   * another plan or another index makes it touch other pages.
   *
   * @param among how many statements are tested together
   * @param leastRatio what it must exceed, where something else may explain that much
   */
  boolean isSlower(int among, double leastRatio) {
    double needed = Math.sqrt(TO_BE_SLOWER * TO_BE_SLOWER + 2 * Math.log(among));
    double ratio = after.millisecondsPerCall() / expected();
    boolean otherWork =
        !after.worksLike(before)
            || (ratio >= GROSS && after.blocksPerCall() >= before.blocksPerCall() + 1);
    boolean borneOut =
        after.uncertainty() < MOST_UNCERTAINTY
            || after.blocksPerCall() >= before.blocksPerCall() * Math.sqrt(ratio);
    return otherWork && borneOut && ratio > leastRatio && Math.log(ratio) > needed * error();
  }

  /** A busier machine excuses a slowdown, but is no proof of a gain. */
  boolean isFaster() {
    return Math.log(expected() / after.millisecondsPerCall()) - drift > TO_BE_FASTER * error();
  }

  /** The time after over the time before. A slowdown that may be noise counts as none. */
  double ratio() {
    double ratio = after.millisecondsPerCall() / expected();
    return ratio > 1 && !isSlower(1, 1) ? 1 : ratio;
  }

  /** As in "now takes 35 ms per call instead of 0.21 ms". */
  String describe() {
    return "now takes %s per call instead of %s"
        .formatted(
            Phrases.milliseconds(after.millisecondsPerCall()),
            Phrases.milliseconds(before.millisecondsPerCall()));
  }

  /** Calls that return or write more rows may take that much longer. */
  private double expected() {
    double moreRows = Math.max(1, (after.rowsPerCall() + 1) / (before.rowsPerCall() + 1));
    return before.millisecondsPerCall() * Math.exp(drift) * moreRows;
  }

  private double error() {
    return Math.sqrt(uncertainty(before, after) + uncertainty(after, before) + 2 * swing * swing);
  }

  /**
   * A few calls may have missed the slow ones, so they are taken to scatter at least as the others
   * do.
   */
  private static double uncertainty(ExecutionStats own, ExecutionStats other) {
    double borrowed =
        own.calls() < StatementHistory.PLENTY
            ? other.uncertainty() * other.calls() / own.calls()
            : 0;
    return Math.max(own.uncertainty(), borrowed);
  }
}
