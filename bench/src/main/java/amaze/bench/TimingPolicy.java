package amaze.bench;

import java.time.Duration;

/**
 * How a plan is timed: the median of at least so many runs, and never more than the cap.
 *
 * @param cpu whether the backend's CPU time counts, and not wall time
 */
record TimingPolicy(Duration cap, int runs, boolean cpu) {
  double capSeconds() {
    return cap.toMillis() / 1000.0;
  }
}
