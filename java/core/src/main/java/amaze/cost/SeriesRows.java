package amaze.cost;

import amaze.catalog.SampledStatistics;
import amaze.plan.Clause;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * Counts the rows of a generate_series on constants. The planner takes a series of timestamps for
 * 1,000 rows, so a report on the last seven days would seem to run its subqueries a thousand times.
 */
record SeriesRows(SampledStatistics sampled) implements RowCountRule, Correction {
  /** A longer series is left to the planner. */
  private static final int MOST_ROWS = 100_000;

  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode scan = question.node();
    if (scan.has(Clause.FILTER) || question.joins().query().assumesValues()) {
      return Optional.empty();
    }
    return scan.condition(Clause.FUNCTION_CALL)
        .filter(call -> BuiltInConditions.isConstantSeries(call.expression()))
        .map(call -> call.expression().tokens().text())
        .flatMap(
            call ->
                sampled.askOnce(
                    "SELECT to_json(count(*)) FROM (SELECT %s LIMIT %s) AS series"
                        .formatted(call, MOST_ROWS)))
        .filter(rows -> rows.asInt() < MOST_ROWS)
        .map(rows -> new RowCounts(Math.max(1, rows.asInt()), rows.asInt()));
  }
}
