package amaze.autotune;

import amaze.apply.Build;
import amaze.catalog.Bytes;
import amaze.index.Index;
import java.util.List;
import java.util.Optional;

/**
 * An index that amaze may drop to make room.
 *
 * @param milliseconds what it saves the workload, less its maintenance cost
 * @param evictions how often the same index has had to go before
 */
public record EvictionCandidate(
    Build build, Optional<Index> definition, Bytes size, double milliseconds, long evictions) {
  /**
   * A replacement costs a build and a risk, and a close call would be reversed by the next tuning
   * run's noise.
   */
  private static final double MARGIN = 1.25;

  EvictionCandidate asItIsNow() {
    return new EvictionCandidate(build, definition, build.size(), milliseconds, evictions);
  }

  double perByte() {
    return milliseconds / (double) Math.max(1, size.value());
  }

  /** What others must save to take its place. It doubles each time that it has had to come back. */
  double price(List<Index> others) {
    boolean covered =
        definition.filter(own -> others.stream().anyMatch(other -> other.covers(own))).isPresent();
    return covered ? 0 : Math.max(0, milliseconds) * MARGIN * Math.pow(2, (double) evictions);
  }
}
