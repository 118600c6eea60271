package amaze.trial;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/**
 * Tells a difference between two plans of one call from noise, with as few executions as it can.
 * Noise only adds time, so each plan counts with its best execution.
 *
 * <pre>
 * executions of each   the ratio that counts
 * 1 (long calls only)  2, if the CPU time or the blocks agree
 * 2                    2, or 1.4 if the CPU time or the blocks agree
 * 3, or 5 if short     1.1 faster or 1.2 slower, if the two ranges do not overlap
 * </pre>
 *
 * <p>A call of under a millisecond gets all five executions, unless the blocks agree.
 */
public final class TimingComparison {
  /** From these milliseconds on, a call is too long to be repeated without need. */
  private static final double LONG = 100;

  /** Below these, a cold processor cache can double a call's time, and its CPU time too. */
  private static final double BRIEF = 1;

  /** A smaller difference in milliseconds is never counted. */
  private static final double LEAST_DIFFERENCE = 0.05;

  private static final double CLEAR = 2;
  private static final double LIKELY = 1.4;
  private static final double LEAST_SLOWDOWN = 1.2;
  private static final double LEAST_SPEEDUP = 1.1;
  private static final double ALIKE = 1.07;
  private static final double AGREES = 1.3;

  private final List<Timing> before;
  private final List<Timing> after;
  private final boolean serial;

  /** Each plan has at least one execution. */
  public TimingComparison(List<Timing> before, List<Timing> after) {
    this.before = List.copyOf(before);
    this.after = List.copyOf(after);
    this.serial = before.get(0).cpu().isPresent() && after.get(0).cpu().isPresent();
  }

  public double before() {
    return best(before);
  }

  public double after() {
    return best(after);
  }

  /** None while more executions are needed. */
  public Optional<Change> change() {
    if (!hasFinished(before) && !hasFinished(after)) {
      return Optional.of(Change.UNKNOWN);
    }
    int turns = Math.min(before.size(), after.size());
    boolean isLong = Math.max(before(), after()) >= LONG;
    boolean last = turns >= (isLong ? 3 : 5);
    if (turns < (isLong ? 1 : 2)) {
      return Optional.empty();
    }
    if (exceeds(after, before, turns, last, LEAST_SLOWDOWN)) {
      return Optional.of(Change.SLOWER);
    }
    if (exceeds(before, after, turns, last, LEAST_SPEEDUP)) {
      return Optional.of(Change.FASTER);
    }
    if (!hasFinished(before) || !hasFinished(after)) {
      return last
          ? Optional.of(hasFinished(after) ? Change.FASTER : Change.SLOWER)
          : Optional.empty();
    }
    // A first execution may have had to read what the second found in the cache.
    boolean warm = turns > 1 || isAlike(before.get(0).busy(), before.get(0).cpu().orElse(0.0));
    return last || (warm && isAlike(before(), after()))
        ? Optional.of(Change.SAME)
        : Optional.empty();
  }

  public static boolean hasFinished(List<Timing> timings) {
    return timings.stream().anyMatch(timing -> !timing.stopped());
  }

  private boolean exceeds(
      List<Timing> slow, List<Timing> fast, int turns, boolean last, double least) {
    if (!hasFinished(fast) || best(slow) - best(fast) < LEAST_DIFFERENCE) {
      return false;
    }
    double ratio = best(slow) / best(fast);
    boolean moreBlocks = agrees(slow, fast, Timing::blocks);
    if (best(slow) < BRIEF && !moreBlocks && !last) {
      return false;
    }
    boolean agreed = moreBlocks || agrees(slow, fast, Timing::cpu);
    if (turns == 1) {
      return ratio >= CLEAR && agreed;
    }
    boolean apart = times(fast).max().orElseThrow() < best(slow);
    return ratio >= (agreed ? LIKELY : CLEAR) || (last && apart && ratio >= least);
  }

  private static boolean agrees(
      List<Timing> slow, List<Timing> fast, Function<Timing, Optional<Double>> figure) {
    return least(slow, figure)
        .flatMap(more -> least(fast, figure).map(less -> more > AGREES * less))
        .orElse(false);
  }

  private static Optional<Double> least(
      List<Timing> timings, Function<Timing, Optional<Double>> figure) {
    return counted(timings).stream()
        .flatMap(each -> figure.apply(each).stream())
        .min(Double::compare);
  }

  private static boolean isAlike(double one, double other) {
    return Math.max(one, other) <= ALIKE * Math.min(one, other) + LEAST_DIFFERENCE;
  }

  /** For a plan that was always stopped, that is the most that it is known to take. */
  private double best(List<Timing> timings) {
    return (hasFinished(timings) ? times(timings).min() : times(timings).max()).orElseThrow();
  }

  private DoubleStream times(List<Timing> timings) {
    return counted(timings).stream().mapToDouble(serial ? Timing::busy : Timing::elapsed);
  }

  private static List<Timing> counted(List<Timing> timings) {
    return hasFinished(timings)
        ? timings.stream().filter(timing -> !timing.stopped()).toList()
        : timings;
  }
}
