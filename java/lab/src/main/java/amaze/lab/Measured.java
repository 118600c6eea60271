package amaze.lab;

import amaze.plan.PlanEstimate;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/**
 * One query under one plan of today and under others, with real indexes and real times.
 *
 * @param query a digest of its text
 * @param settings those that vary between rounds
 */
record Measured(String site, String query, String settings, JsonNode before, List<Change> changes) {
  /**
   * One set of indexes.
   *
   * @param after the plan that amaze predicted
   * @param promised the ratio of the two times that it predicted
   * @param changed whether the built indexes changed the plan. If not, the times are the same
   * @param stopped whether the time after is only a lower bound
   */
  record Change(
      List<String> indexes,
      JsonNode after,
      double promised,
      double beforeMs,
      double afterMs,
      boolean changed,
      boolean stopped) {
    Change with(PlanEstimate plan) {
      return new Change(
          indexes, plan.features().json(), plan.ratio(), beforeMs, afterMs, changed, stopped);
    }
  }

  /** The same times, for plans that were predicted anew. */
  Measured with(PlanEstimate today, Function<List<String>, PlanEstimate> plans) {
    return new Measured(
        site,
        query,
        settings,
        today.features().json(),
        changes.stream().map(change -> change.with(plans.apply(change.indexes()))).toList());
  }
}
