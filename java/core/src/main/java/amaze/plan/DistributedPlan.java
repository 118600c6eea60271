package amaze.plan;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * Makes one plan of the coordinator's and those of its tasks, as if the shards were its tables.
 *
 * <pre>
 * Sort                                      Sort
 *   Custom Scan (Citus Adaptive)      ->      Seq Scan on orders
 *     Task: Seq Scan on orders_102008
 * </pre>
 */
final class DistributedPlan {
  private static final String DISTRIBUTED = "Distributed Query";
  private static final String RELATIONSHIP = "Parent Relationship";
  private static final String STARTUP_COST = "Startup Cost";
  private static final String TOTAL_COST = "Total Cost";
  private static final String ROWS = "Plan Rows";

  /**
   * A task's plan, with the coordinator's names for tables and indexes.
   *
   * @param times how many such tasks the statement's work amounts to
   */
  record TaskPlan(ObjectNode root, double times) {}

  /** Plans the task that EXPLAIN shows of a job with so many. */
  interface TaskPlanner {
    TaskPlan plan(JsonNode task, int count);
  }

  private final TaskPlanner shards;
  private double tasks;
  private int subplans;

  private DistributedPlan(TaskPlanner shards) {
    this.shards = shards;
  }

  /** From the coordinator's verbose plan. */
  static Plan of(String json, TaskPlanner shards) {
    if (!json.contains(Quoting.name(DISTRIBUTED))) {
      return Plan.parse(json);
    }
    DistributedPlan plan = new DistributedPlan(shards);
    JsonNode roots = Json.parse(json);
    roots.forEach(
        root -> ((ObjectNode) root).set("Plan", plan.join((ObjectNode) root.get("Plan"))));
    return new Plan(Plan.parse(roots.toString()).nodes(), plan.tasks);
  }

  private ObjectNode join(ObjectNode node) {
    if (node.has(DISTRIBUTED)) {
      return ofTasks(node);
    }
    if (node.findValue(DISTRIBUTED) == null) {
      return node;
    }
    // Citus gives its node no cost and 100,000 rows, which the nodes above it take up.
    ArrayNode children = node.withArrayProperty("Plans");
    double cost = 0;
    double rows = 0;
    for (int i = 0; i < children.size(); i++) {
      ObjectNode child = join((ObjectNode) children.get(i));
      children.set(i, child);
      cost += child.path(TOTAL_COST).asDouble();
      rows = Math.max(rows, child.path(ROWS).asDouble());
    }
    return node.put(STARTUP_COST, cost)
        .put(TOTAL_COST, cost)
        .put(ROWS, Math.min(rows, node.path(ROWS).asDouble()));
  }

  private ObjectNode ofTasks(ObjectNode scan) {
    JsonNode query = scan.path(DISTRIBUTED);
    JsonNode job = query.path("Job");
    if (job.path("Tasks").isEmpty()) {
      throw new AmazeException(
          SqlState.NOT_SUPPORTED,
          job.path("Task Count").asInt() == 0
              ? "it reads no shard"
              : "Citus shows no plan for a join that repartitions its tables",
          null);
    }
    TaskPlan task = shards.plan(job.path("Tasks").get(0), job.path("Task Count").asInt());
    tasks = Math.max(tasks, task.times());
    ObjectNode root = task.root();
    scan.retain(RELATIONSHIP, "Subplan Name").forEachEntry(root::set);
    for (JsonNode subplan : query.path("Subplans")) {
      ObjectNode first = join((ObjectNode) subplan.path("PlannedStmt").path(0).get("Plan"));
      first.put(RELATIONSHIP, "InitPlan").put("Subplan Name", "Distributed Subplan " + ++subplans);
      root.withArrayProperty("Plans").add(first);
      for (String cost : List.of(STARTUP_COST, TOTAL_COST)) {
        root.put(cost, root.path(cost).asDouble() + first.path(TOTAL_COST).asDouble());
      }
    }
    return root;
  }
}
