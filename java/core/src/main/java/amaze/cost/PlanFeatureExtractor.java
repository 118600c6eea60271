package amaze.cost;

import amaze.plan.Plan;
import amaze.plan.PlanFeatures;
import amaze.plan.PlanNode;
import com.fasterxml.jackson.databind.JsonNode;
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
    if (node.is("ModifyTable", "LockRows") && children.size() == 1) {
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
            node.type().intern(),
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
    JsonNode json = node.json();
    return switch (trait) {
      case INNER -> node.role().equals("Inner");
      case SUBPLAN -> json.has("Subplan Name");
      case SEMI_OR_ANTI ->
          node.text("Join Type")
              .filter(type -> type.endsWith("Semi") || type.endsWith("Anti"))
              .isPresent();
      case HASHED -> json.path("Strategy").asText().equals("Hashed");
      case FILTERS -> json.has("Filter") || json.has("Join Filter");
      case NEW_INDEX -> node.scansTable() && readsNewIndex(node);
      case SEARCHES -> json.has("Index Cond") || node.is("Bitmap Heap Scan");
    };
  }

  private boolean readsNewIndex(PlanNode node) {
    return node.fetchedRows().isPresent()
        || newIndexes.contains(node.text("Index Name").orElse(""))
        || node.inputs().stream().anyMatch(this::readsNewIndex);
  }

  /** The planner takes them for independent, so each is a chance for too few rows. */
  private static int tests(PlanNode node) {
    int tests = 0;
    for (String field : PlanNode.CONDITIONS) {
      String text = node.json().path(field).asText();
      for (int at = text.isEmpty() ? -1 : 0; at >= 0; at = text.indexOf(" AND ", at + 1)) {
        tests++;
      }
    }
    return tests;
  }
}
