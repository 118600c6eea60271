package amaze.lab;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * One query's plans as EXPLAIN printed them, with their measured times. The time model is fitted to
 * these. They hold values from the tables, and stay in the lab's folder.
 *
 * @param verbose its plan without new indexes
 * @param executed the same from EXPLAIN ANALYZE
 */
record TimedQuery(
    String site, JsonNode verbose, JsonNode executed, double milliseconds, List<Change> changes) {
  /**
   * The query with some indexes built.
   *
   * @param hypothetical its plan before they were built
   * @param executed from EXPLAIN ANALYZE, or null where the run was stopped
   * @param ratio its time over that without them, and a lower bound where the run was stopped
   */
  record Change(JsonNode hypothetical, JsonNode executed, double milliseconds, double ratio) {}
}
