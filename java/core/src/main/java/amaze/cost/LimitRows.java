package amaze.cost;

import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/** A LIMIT does not grow with its input. Where the planner expects fewer rows, it does not show. */
record LimitRows() implements RowCountRule {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    if (!node.is(NodeType.LIMIT)) {
      return Optional.empty();
    }
    double input = question.inputRows();
    return Optional.of(
        new RowCounts(
            node.rows() < question.plannedInputRows() ? Math.min(input, node.rows()) : input,
            input));
  }
}
