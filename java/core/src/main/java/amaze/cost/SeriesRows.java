package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.plan.Clause;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Counts the rows of a generate_series on constants. The planner takes a series of timestamps for
 * 1,000 rows, so a report on the last seven days would seem to run its subqueries a thousand times.
 */
record SeriesRows(SampledStatistics sampled) implements RowCountRule, Correction {
  /** A longer series is left to the planner. */
  private static final int MOST_ROWS = 100_000;

  /** By alias. Only a verbose plan shows a call, so those with new indexes rely on today's. */
  static Map<String, String> in(Plan plan) {
    Map<String, String> calls = new HashMap<>();
    for (PlanNode node : plan.nodes()) {
      node.condition(Clause.FUNCTION_CALL)
          .filter(call -> BuiltInConditions.isConstantSeries(call.expression()))
          .ifPresent(call -> calls.put(node.alias(), call.text()));
    }
    return calls;
  }

  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode scan = question.node();
    return question
        .joins()
        .query()
        .series(scan.alias())
        .filter(any -> !scan.has(Clause.FILTER))
        .flatMap(
            call ->
                sampled.askOnce(
                    "SELECT to_json(count(*)) FROM (SELECT %s LIMIT %s) AS series"
                        .formatted(call, MOST_ROWS)))
        .filter(rows -> rows.asInt() < MOST_ROWS)
        .map(rows -> new RowCounts(Math.max(1, rows.asInt()), rows.asInt()));
  }
}
