package amaze.autotune;

import amaze.history.statements.ExecutionStats;
import amaze.history.statements.StatementHistory;
import amaze.text.Phrases;
import java.util.List;

/**
 * One statement before and after a change of indexes, and the test of whether its time has moved.
 * The test is on the logarithm of the time per call.
 *
 * @param swing the standard deviation of that logarithm from one period to the next, with no change
 *     at all
 * @param countsPages false where the pages are read on other servers
 */
record LatencyChangeTest(
    ExecutionStats before,
    ExecutionStats after,
    MachineDrift drift,
    double swing,
    boolean countsPages) {
  /** Even many calls on a quiet machine differ by about this much from one period to the next. */
  private static final double LEAST_SWING = 0.08;

  /** Standard errors: a revert takes more than a pass, and more still among many statements. */
  private static final double TO_BE_SLOWER = 2.75;

  private static final double TO_BE_FASTER = 2;

  private static final double TO_BE_FASTER_BY_TIME = 2.5;

  /** A mean that is this uncertain rests on a call or two, which may have waited for a lock. */
  private static final double MOST_UNCERTAINTY = 0.25;

  /** From this ratio on, one more page a call is sign enough that the work has changed. */
  private static final double GROSS = 3;

  /** Where no pages are counted, a smaller ratio may be that of a busier day. */
  private static final double SLOWER_BY_TIME = 2;

  LatencyChangeTest(ExecutionStats before, ExecutionStats after, MachineDrift drift, double swing) {
    this(before, after, drift, swing, true);
  }

  /** With the swing of these periods, if there are enough of them to show a larger one. */
  static LatencyChangeTest of(
      ExecutionStats before,
      ExecutionStats after,
      MachineDrift drift,
      List<Double> logTimesByPeriod) {
    double mean = logTimesByPeriod.stream().mapToDouble(time -> time).average().orElse(0);
    double squares =
        logTimesByPeriod.stream().mapToDouble(time -> (time - mean) * (time - mean)).sum();
    double swing =
        logTimesByPeriod.size() < 3 ? 0 : Math.sqrt(squares / (logTimesByPeriod.size() - 1));
    return new LatencyChangeTest(before, after, drift, Math.max(LEAST_SWING, swing));
  }

  LatencyChangeTest byTimeAlone() {
    return new LatencyChangeTest(before, after, drift, swing, false);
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
    double needed = standardErrors(TO_BE_SLOWER, among);
    double ratio = after.millisecondsPerCall() / expected();
    if (!countsPages) {
      return after.uncertainty() < MOST_UNCERTAINTY
          && ratio > Math.max(leastRatio, SLOWER_BY_TIME)
          && Math.log(ratio) > needed * error();
    }
    boolean otherWork =
        !after.worksLike(before)
            || (ratio >= GROSS && after.blocksPerCall() >= before.blocksPerCall() + 1);
    boolean borneOut =
        after.uncertainty() < MOST_UNCERTAINTY
            || after.blocksPerCall() >= before.blocksPerCall() * Math.sqrt(ratio);
    return otherWork && borneOut && ratio > leastRatio && Math.log(ratio) > needed * error();
  }

  /**
   * Whether it is faster beyond doubt. Where its pages have fallen too, the gain is not the
   * machine's. Otherwise it must exceed what a change of load could have done, which more calls do
   * not rule out, since all calls of a period share its load. A busier machine is no proof of a
   * gain.
   *
   * @param among how many statements could earn the index its verdict
   */
  boolean isFaster(int among) {
    double gain = Math.log(expected() / after.millisecondsPerCall()) - drift.slowdown();
    double fewerPages = Math.log((before.blocksPerCall() + 1) / (after.blocksPerCall() + 1));
    double needed = standardErrors(TO_BE_FASTER, among);
    double errorWithLoad = Math.sqrt(error() * error() + drift.uncertainty());
    return Math.min(gain, fewerPages) > needed * error()
        || gain - drift.speedup() > standardErrors(TO_BE_FASTER_BY_TIME, among) * errorWithLoad;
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

  private double expected() {
    return before.millisecondsPerCall() * Math.exp(drift.slowdown()) * moreRows();
  }

  /** Calls that return or write more rows may take that much longer. */
  private double moreRows() {
    return Math.max(1, (after.rowsPerCall() + 1) / (before.rowsPerCall() + 1));
  }

  /** As many as keep the chance of a false finding among several tests at that of one. */
  private static double standardErrors(double forOne, int among) {
    return Math.sqrt(forOne * forOne + 2 * Math.log(among));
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
