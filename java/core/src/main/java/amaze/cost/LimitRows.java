package amaze.cost;

import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * A LIMIT does not grow with its input. Where the planner expects fewer rows, only the text shows
 * it.
 */
record LimitRows() implements RowCountRule {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    if (!node.is(NodeType.LIMIT)) {
      return Optional.empty();
    }
    double input = question.inputRows();
    double limit =
        node.rows() < question.plannedInputRows()
            ? node.rows()
            : Math.max(node.rows(), question.joins().query().observation().largestLimit());
    return Optional.of(new RowCounts(Math.min(input, limit), input));
  }
}
