package amaze.cost;

import amaze.plan.PlanNode;
import java.util.List;
import java.util.Set;

/**
 * A node of a plan with its row counts.
 *
 * @param aliases of the relations that its rows come from
 * @param joined those of them whose rows it still returns once for each match, and not grouped
 * @param outer the relations whose joined rows give it parameters
 */
record EstimatedNode(
    PlanNode node,
    RowCounts rows,
    Set<String> aliases,
    Set<String> joined,
    Set<String> outer,
    List<EstimatedNode> inputs,
    List<EstimatedNode> subplans) {
  /** How many joins its rows have come through. */
  int joins() {
    int joins = node.isJoin() ? 1 : 0;
    for (EstimatedNode input : inputs) {
      joins += input.joins();
    }
    return joins;
  }

  /** The largest factor by which an input of some join has more rows than the planner expects. */
  double underestimate() {
    double most = 1;
    for (EstimatedNode input : inputs) {
      double own = node.isJoin() ? input.rows.output() / Math.max(1, input.node.rows()) : 1;
      most = Math.max(most, Math.max(own, input.underestimate()));
    }
    return most;
  }

  /** Whether the planner's cost holds that of a subplan for each of its rows. */
  boolean callsSubplans() {
    return subplans.stream().anyMatch(each -> each.node().isCalled());
  }
}
