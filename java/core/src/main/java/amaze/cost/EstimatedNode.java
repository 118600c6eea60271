package amaze.cost;

import amaze.plan.PlanNode;
import java.util.List;

/**
 * A node of a plan, with the rows that pass through it each time that it runs.
 *
 * @param taken what it takes in: its inputs' rows or, for a join, the pairs that its equalities
 *     pass
 * @param compared for a hash or merge join, the pairs that its own keys bring together
 * @param matches for a join, the inner rows that one outer row meets
 */
record EstimatedNode(
    PlanNode node,
    double rows,
    double taken,
    double compared,
    double matches,
    List<EstimatedNode> inputs,
    List<EstimatedNode> subplans) {
  /** The joins that its rows have come through. */
  int joins() {
    int joins = node.isJoin() ? 1 : 0;
    for (EstimatedNode input : inputs) {
      joins += input.joins();
    }
    return joins;
  }

  /** Whether its cost holds that of a subplan for each of its rows. */
  boolean callsSubplans() {
    return subplans.stream().anyMatch(each -> each.node().isCalled());
  }
}
