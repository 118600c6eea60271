package amaze.whatif.simulated;

import amaze.plan.PlanNode;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/** The nodes of a plan that the planner would make, if it could be shown a modelled index. */
final class SyntheticPlanNodes {
  private static final String ROLE = "Parent Relationship";

  private SyntheticPlanNodes() {}

  /** A scan that fetches this many rows through a modelled index, and uses no other. */
  static PlanNode scan(PlanNode old, String type, double cost, double fetched, double rows) {
    ObjectNode scan =
        copy(old, cost)
            .put("Node Type", type)
            .put("Plan Rows", rows)
            .put(PlanNode.FETCHED, fetched);
    scan.remove(List.of("Index Name", "Index Cond", "Recheck Cond"));
    return withChildren(scan, old.subplans().stream());
  }

  static PlanNode above(PlanNode old, List<PlanNode> children, double cost) {
    return withChildren(copy(old, cost), children.stream());
  }

  /** A node in the place that another has under its parent, with that one's subplans too. */
  static PlanNode instead(PlanNode old, PlanNode node) {
    ObjectNode json = copy(node, node.cost());
    for (String field : List.of(ROLE, "Subplan Name")) {
      old.text(field).ifPresentOrElse(text -> json.put(field, text), () -> json.remove(field));
    }
    return withChildren(json, Stream.concat(old.subplans().stream(), node.children().stream()));
  }

  /** The same join as a nested loop. It keeps its conditions, from which its rows are counted. */
  static PlanNode loop(PlanNode join, PlanNode outer, PlanNode inner, double cost) {
    String type = join.text("Join Type").orElse("");
    ObjectNode loop =
        copy(join, cost)
            .put("Node Type", "Nested Loop")
            .put("Join Type", type.equals("Right") ? "Left" : type.replace("Right ", ""));
    return withChildren(
        loop,
        Stream.concat(join.subplans().stream(), Stream.of(as("Outer", outer), as("Inner", inner))));
  }

  private static PlanNode as(String role, PlanNode node) {
    return new PlanNode(copy(node, node.cost()).put(ROLE, role));
  }

  private static ObjectNode copy(PlanNode node, double cost) {
    ObjectNode copy = Json.object().setAll((ObjectNode) node.json());
    return copy.put("Total Cost", cost)
        .put("Startup Cost", cost == node.cost() ? node.startupCost() : 0);
  }

  private static PlanNode withChildren(ObjectNode json, Stream<PlanNode> children) {
    json.putArray("Plans").addAll(children.map(PlanNode::json).toList());
    return new PlanNode(json);
  }
}
