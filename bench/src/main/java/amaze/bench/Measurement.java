package amaze.bench;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Queries under one set of indexes.
 *
 * @param indexes by their {@link IndexDefinition}
 * @param failure why the set could not be built
 */
record Measurement(
    Map<String, Query> queries, Map<String, Built> indexes, @Nullable String failure) {
  /** The planner's cost and the time are those of one call. */
  record Query(double cost, Timed timed, int calls) {}

  record Built(long bytes, boolean btree) {}

  long builtBytes() {
    return indexes.values().stream().mapToLong(Built::bytes).sum();
  }
}
