package amaze.cost;

import java.util.Optional;

/**
 * What the calls of a statement are known to have done.
 *
 * @param blocks those that one call touches
 * @param ofTheseValues whether they were counted in a call with the values that are planned
 * @param rowsFound the rows that the conditions on its one table let through
 * @param largestLimit the most rows that a LIMIT in its text reads, or infinity if that is unknown
 */
public record Observation(
    Optional<Double> blocks,
    boolean ofTheseValues,
    Optional<Double> rowsFound,
    double largestLimit) {
  static final Observation NONE =
      new Observation(Optional.empty(), false, Optional.empty(), Double.POSITIVE_INFINITY);
}
