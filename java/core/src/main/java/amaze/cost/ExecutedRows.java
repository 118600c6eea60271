package amaze.cost;

import amaze.plan.PlanNode;
import java.util.Optional;

/** A node that has run has the rows that EXPLAIN ANALYZE counted. */
record ExecutedRows() implements RowCountRule {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    return node.actual()
        .map(
            actual -> {
              double beforeFilters =
                  actual.rows()
                      + actual.removedByFilter()
                      + actual.removedByJoinFilter()
                      + actual.removedByRecheck();
              return new RowCounts(
                  actual.rows(),
                  node.isJoin() || question.inputs().isEmpty()
                      ? beforeFilters
                      : question.inputRows());
            });
  }
}
