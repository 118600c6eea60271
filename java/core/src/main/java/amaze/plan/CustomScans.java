package amaze.plan;

import java.util.Map;

/** Turns the nodes that TimescaleDB adds to a plan into those of PostgreSQL's that do the same. */
final class CustomScans {
  /** The type name of a node that reads a compressed chunk. No index of amaze's serves it. */
  static final String COMPRESSED = "Compressed Chunk Scan";

  private static final PlanNode.Source NOTHING = new PlanNode.Source("", "", "", "", "", "");

  private CustomScans() {}

  static PlanNode translate(String provider, PlanNode node) {
    return switch (provider) {
      case "ChunkAppend", "ConstraintAwareAppend" -> as(node, NodeType.APPEND, "Append");
      case "SkipScan" -> as(node, NodeType.LIMIT, "Limit");
      case "ModifyHypertable", "HypertableModify" ->
          node.input()
              .map(write -> write.withRelationship(node.relationship(), node.subplanName()))
              .orElse(node);
      // The columnar tables of Citus have the first of these names too, and no input.
      case "ColumnarScan", "DecompressChunk" -> node.input().isPresent() ? compressed(node) : node;
      default -> node;
    };
  }

  /** A scan of no table that the catalog knows, which is priced by the planner's cost. */
  private static PlanNode compressed(PlanNode node) {
    return new PlanNode(
        operator(NodeType.CUSTOM_SCAN, COMPRESSED),
        new PlanNode.Source("", COMPRESSED, "", "", "", ""),
        node.relationship(),
        node.subplanName(),
        node.estimate(),
        node.actual(),
        Map.of(),
        node.subplans());
  }

  private static PlanNode as(PlanNode node, NodeType type, String name) {
    return new PlanNode(
        operator(type, name),
        NOTHING,
        node.relationship(),
        node.subplanName(),
        node.estimate(),
        node.actual(),
        node.clauses(),
        node.children().stream()
            .map(
                child ->
                    child.isSubplan() || type != NodeType.APPEND
                        ? child
                        : child.withRelationship(PlanNode.Relationship.MEMBER, ""))
            .toList());
  }

  private static PlanNode.Operator operator(NodeType type, String name) {
    return new PlanNode.Operator(
        type, name, JoinType.NONE, false, PlanNode.Strategy.NONE, false, false, "");
  }
}
