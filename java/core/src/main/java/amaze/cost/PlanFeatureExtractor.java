package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Writes down what {@link CostCalculator} has worked out for each step of a plan. */
final class PlanFeatureExtractor {
  /** How a node runs, and its effort with that of its children. */
  record Work(double runs, double share, double effort) {
    static final Work NONE = new Work(0, 0, 0);
  }

  private final JoinGraph graph;
  private final Set<String> newIndexes;
  private final IdentityHashMap<EstimatedNode, Work> expected;
  private final IdentityHashMap<EstimatedNode, Work> feared;
  private final List<PlanFeatures.Node> nodes = new ArrayList<>();

  PlanFeatureExtractor(
      JoinGraph graph,
      Set<String> newIndexes,
      IdentityHashMap<EstimatedNode, Work> expected,
      IdentityHashMap<EstimatedNode, Work> feared) {
    this.graph = graph;
    this.newIndexes = newIndexes;
    this.expected = expected;
    this.feared = feared;
  }

  PlanFeatures features(Plan plan, EstimatedNode root) {
    add(root, 0);
    return new PlanFeatures(List.copyOf(nodes), plan.earlyExitCost(), plan.rescanCost());
  }

  private void add(EstimatedNode estimated, int depth) {
    PlanNode node = estimated.node();
    List<EstimatedNode> children = new ArrayList<>(estimated.inputs());
    children.addAll(estimated.subplans());
    // A write is judged by its search, which is all that a role that may only read can plan.
    if (node.is(NodeType.MODIFY_TABLE, NodeType.LOCK_ROWS) && children.size() == 1) {
      add(children.get(0), depth);
      return;
    }
    Work work = expected.getOrDefault(estimated, Work.NONE);
    double own = work.effort();
    for (EstimatedNode child : children) {
      own -= expected.getOrDefault(child, Work.NONE).effort();
    }
    nodes.add(
        new PlanFeatures.Node(
            depth,
            node.typeName().intern(),
            traits(node),
            tests(node),
            PlanFeatures.figure(node.cost()),
            PlanFeatures.figure(node.rows()),
            PlanFeatures.figure(estimated.rows()),
            PlanFeatures.figure(work.runs()),
            PlanFeatures.figure(feared.getOrDefault(estimated, work).runs()),
            PlanFeatures.figure(work.share()),
            PlanFeatures.figure(own),
            node.scansTable() ? graph.source(node) : PlanFeatures.Source.NONE));
    children.forEach(child -> add(child, depth + 1));
  }

  private int traits(PlanNode node) {
    int traits = 0;
    for (PlanFeatures.Trait trait : PlanFeatures.Trait.values()) {
      traits |= has(node, trait) ? trait.bit() : 0;
    }
    return traits;
  }

  private boolean has(PlanNode node, PlanFeatures.Trait trait) {

    return switch (trait) {
      case INNER -> node.relationship() == PlanNode.Relationship.INNER;
      case SUBPLAN -> node.isSubplan();
      case SEMI_OR_ANTI -> node.joinType().isSemiOrAnti();
      case HASHED -> node.operator().strategy() == PlanNode.Strategy.HASHED;
      case FILTERS -> node.has(Clause.FILTER) || node.has(Clause.JOIN_FILTER);
      case NEW_INDEX -> node.scansTable() && readsNewIndex(node);
      case SEARCHES -> node.has(Clause.INDEX_COND) || node.is(NodeType.BITMAP_HEAP_SCAN);
    };
  }

  private boolean readsNewIndex(PlanNode node) {
    return node.fetchedRows().isPresent()
        || newIndexes.contains(node.source().index())
        || node.inputs().stream().anyMatch(this::readsNewIndex);
  }

  /** The planner takes them for independent, so each is a chance for too few rows. */
  private static int tests(PlanNode node) {
    int tests = 0;
    for (SqlText condition : node.conditions()) {
      String text = condition.text();
      for (int at = 0; at >= 0; at = text.indexOf(" AND ", at + 1)) {
        tests++;
      }
    }
    return tests;
  }
}
