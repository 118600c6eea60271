package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/**
 * An aggregate gives no more groups than its keys have distinct values, however its input grows.
 * The planner loses those statistics above a subquery that groups.
 */
record GroupRows() implements RowCountRule, Correction {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    double planned = question.plannedInputRows();
    if (!node.is(NodeType.AGGREGATE, NodeType.GROUP, NodeType.UNIQUE, NodeType.SET_OP)
        || planned <= 0) {
      return Optional.empty();
    }
    double input = question.inputRows();
    if (node.operator().strategy() == PlanNode.Strategy.PLAIN) {
      return Optional.of(new RowCounts(1, input));
    }

    double groups = node.rows() * input / planned;
    return Optional.of(
        new RowCounts(
            Math.min(groups, question.graph().combinations(node.expressions(Clause.GROUP_KEY))),
            input));
  }
}
