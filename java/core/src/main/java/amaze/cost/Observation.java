package amaze.cost;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the calls of a statement are known to have done.
 *
 * @param blocks those that one call touches
 * @param ofTheseValues whether they were counted in a call with the values that are planned
 * @param rowsFound the rows that the conditions on its one table let through
 * @param largestLimit the most rows that a LIMIT in its text reads, or infinity if that is unknown
 * @param actualRows as {@link ActualRows#of} finds them in an execution
 */
public record Observation(
    Optional<Double> blocks,
    boolean ofTheseValues,
    Optional<Double> rowsFound,
    double largestLimit,
    Map<Set<String>, Double> actualRows) {
  static final Observation NONE =
      new Observation(Optional.empty(), false, Optional.empty(), Double.POSITIVE_INFINITY);

  public Observation(
      Optional<Double> blocks,
      boolean ofTheseValues,
      Optional<Double> rowsFound,
      double largestLimit) {
    this(blocks, ofTheseValues, rowsFound, largestLimit, Map.of());
  }

  Observation with(Map<Set<String>, Double> executed) {
    return new Observation(blocks, ofTheseValues, rowsFound, largestLimit, executed);
  }
}
