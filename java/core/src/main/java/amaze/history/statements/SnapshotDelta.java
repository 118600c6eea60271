package amaze.history.statements;

import java.time.Instant;
import java.util.Map;

/**
 * What the statements did between two readings, by {@link StatementHistory#key}.
 *
 * @param quiet whether amaze left the indexes alone in it
 * @param era the same for two quiet periods if it did so between them too
 */
public record SnapshotDelta(
    Instant began, Instant ended, long era, boolean quiet, Map<String, ExecutionStats> figures) {
  ExecutionStats of(String key) {
    return figures.getOrDefault(key, ExecutionStats.NONE);
  }
}
