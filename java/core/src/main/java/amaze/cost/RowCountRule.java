package amaze.cost;

import amaze.plan.PlanNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One way to tell the rows of a node. {@link CardinalitySource} has the list. */
interface RowCountRule {
  /**
   * A node whose inputs have been counted.
   *
   * @param ctes the plans of the CTEs that were counted before it, by subplan name
   * @param outer the relations whose joined rows give it parameters
   * @param processes among how many a parallel-aware node divides its rows here
   */
  record Question(
      PlanNode node,
      List<EstimatedNode> inputs,
      Map<String, EstimatedNode> ctes,
      JoinSelectivity joins,
      Set<String> outer,
      double processes) {
    /** The processes among which this node's rows are divided. */
    double sharedAmong() {
      return node.operator().parallelAware() ? processes : 1;
    }

    JoinGraph graph() {
      return joins.graph();
    }

    double inputRows() {
      return inputs.stream().mapToDouble(input -> input.rows().output()).sum();
    }

    /** The same as the planner has it. */
    double plannedInputRows() {
      return inputs.stream().mapToDouble(input -> input.node().rows()).sum();
    }
  }

  /** None leaves the node to the next rule. */
  Optional<RowCounts> count(Question question);
}
