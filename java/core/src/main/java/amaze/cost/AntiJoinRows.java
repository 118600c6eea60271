package amaze.cost;

import amaze.plan.JoinType;
import java.util.Optional;

/**
 * By the statistics, every row of an anti join often has a match, and a loop above it looks free. A
 * statement would not ask for the rows without one if there were none.
 */
record AntiJoinRows() implements RowCountRule, Correction {
  private static final double LEAST_UNMATCHED = 0.1;

  @Override
  public Optional<RowCounts> count(Question question) {
    JoinType type = question.node().joinType();
    if (type.asLeft() != JoinType.ANTI) {
      return Optional.empty();
    }
    return new JoinRows()
        .count(question)
        .map(
            rows -> {
              double tested = question.inputs().get(type.isRight() ? 1 : 0).rows().output();
              return new RowCounts(
                  Math.max(rows.output(), LEAST_UNMATCHED * tested), rows.input(), rows.matches());
            });
  }
}
