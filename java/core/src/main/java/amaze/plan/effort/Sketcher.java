package amaze.plan.effort;

import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.Sketch;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Writes down what {@link Effort} has worked out for each step of a plan. */
final class Sketcher {
  /** How a node runs, and its effort with that of its children. */
  record Work(double runs, double share, double effort) {
    static final Work NONE = new Work(0, 0, 0);
  }

  private final JoinGraph graph;
  private final Set<String> newIndexes;
  private final IdentityHashMap<Flow, Work> expected;
  private final IdentityHashMap<Flow, Work> feared;
  private final List<Sketch.Node> nodes = new ArrayList<>();

  Sketcher(
      JoinGraph graph,
      Set<String> newIndexes,
      IdentityHashMap<Flow, Work> expected,
      IdentityHashMap<Flow, Work> feared) {
    this.graph = graph;
    this.newIndexes = newIndexes;
    this.expected = expected;
    this.feared = feared;
  }

  Sketch sketch(Plan plan, Flow root) {
    add(root, 0);
    return new Sketch(List.copyOf(nodes), plan.earlyExitCost(), plan.rescanCost());
  }

  private void add(Flow flow, int depth) {
    PlanNode node = flow.node();
    List<Flow> children = new ArrayList<>(flow.inputs());
    children.addAll(flow.subplans());
    // A write is judged by its search, which is all that a role that may only read can plan.
    if (node.is("ModifyTable", "LockRows") && children.size() == 1) {
      add(children.get(0), depth);
      return;
    }
    Work work = expected.getOrDefault(flow, Work.NONE);
    double own = work.effort();
    for (Flow child : children) {
      own -= expected.getOrDefault(child, Work.NONE).effort();
    }
    nodes.add(
        new Sketch.Node(
            depth,
            node.type().intern(),
            traits(node),
            tests(node),
            Sketch.figure(node.cost()),
            Sketch.figure(node.rows()),
            Sketch.figure(flow.rows()),
            Sketch.figure(work.runs()),
            Sketch.figure(feared.getOrDefault(flow, work).runs()),
            Sketch.figure(work.share()),
            Sketch.figure(own),
            node.scansTable() ? graph.source(node) : Sketch.Source.NONE));
    children.forEach(child -> add(child, depth + 1));
  }

  private int traits(PlanNode node) {
    int traits = 0;
    for (Sketch.Trait trait : Sketch.Trait.values()) {
      traits |= has(node, trait) ? trait.bit() : 0;
    }
    return traits;
  }

  private boolean has(PlanNode node, Sketch.Trait trait) {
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
