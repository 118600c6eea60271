package amaze.cost;

import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import java.util.Optional;

/** A CTE scan reads the rows that were counted for its CTE. */
record CteScanRows() implements RowCountRule, Correction {
  /**
   * The planner has no statistics for a filter on a CTE, and often believes that nothing is left.
   */
  private static final double LEAST_KEPT = 0.05;

  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    EstimatedNode cte =
        node.is(NodeType.CTE_SCAN) ? question.ctes().get("CTE " + node.source().cte()) : null;
    if (cte == null) {
      return Optional.empty();
    }
    double kept = Math.max(LEAST_KEPT, node.rows() / Math.max(1, cte.node().rows()));
    return Optional.of(new RowCounts(cte.rows().output() * kept, cte.rows().output()));
  }
}
