package amaze.cost;

import java.util.Optional;

/**
 * What the calls of a statement are known to have done.
 *
 * @param blocks those that one call touches
 * @param ofTheseValues whether they were counted in a call with the values that are planned
 * @param rowsFound the rows that the conditions on its one table let through
 */
public record Observation(
    Optional<Double> blocks, boolean ofTheseValues, Optional<Double> rowsFound) {
  static final Observation NONE = new Observation(Optional.empty(), false, Optional.empty());
}
