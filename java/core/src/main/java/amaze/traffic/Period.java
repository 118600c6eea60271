package amaze.traffic;

import java.time.Instant;
import java.util.Map;

/**
 * What the statements did between two readings, by {@link Traffic#key}.
 *
 * @param quiet whether amaze left the indexes alone in it
 * @param era the same for two quiet periods if it did so between them too
 */
public record Period(
    Instant began, Instant ended, long era, boolean quiet, Map<String, Figures> figures) {
  Figures of(String key) {
    return figures.getOrDefault(key, Figures.NONE);
  }
}
