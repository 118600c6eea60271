package amaze.bench;

import java.time.Duration;

/** How a plan is timed: the best of some runs, and never more than the cap. */
record TimingPolicy(Duration cap, int runs) {
  double capSeconds() {
    return cap.toMillis() / 1000.0;
  }
}
