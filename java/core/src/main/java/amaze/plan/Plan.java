package amaze.plan;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A statement's plan.
 *
 * @param nodes every node, parents before their children
 * @param tasks how often Citus runs it for one call, on different shards. 0 without Citus
 */
public record Plan(List<PlanNode> nodes, double tasks) {
  public Plan(List<PlanNode> nodes) {
    this(nodes, 0);
  }

  /** Whether other servers do its work, so that this one counts none of its blocks. */
  public boolean isDistributed() {
    return tasks > 0;
  }

  /** Why no index can serve it, if that is for the kind of relation that it reads. */
  public Optional<String> whyUnindexable() {
    for (PlanNode node : nodes) {
      if (node.is(NodeType.FOREIGN_SCAN)) {
        return Optional.of(
            "it reads only foreign tables, whose indexes belong on the server that has their rows");
      }
      if (node.typeName().equals(CustomScans.COMPRESSED)) {
        return Optional.of("it reads only compressed chunks, which an index does not cover");
      }
    }
    return Optional.empty();
  }

  public static Plan parse(String json) {
    List<PlanNode> nodes = new ArrayList<>();

    ExplainParser.roots(json).forEach(root -> collect(root, nodes));
    if (nodes.isEmpty()) {
      throw new AmazeException(SqlState.NOT_SUPPORTED, "it has no plan", null);
    }
    return new Plan(List.copyOf(nodes));
  }

  public static Plan under(PlanNode root) {
    List<PlanNode> nodes = new ArrayList<>();
    collect(root, nodes);
    return new Plan(List.copyOf(nodes));
  }

  public PlanNode root() {
    return nodes.get(0);
  }

  public double cost() {
    return root().cost();
  }

  /** The cost of one pass over each table that a loop reads whole, again for every outer row. */
  public double rescanCost() {
    return rescanCost(root(), false);
  }

  /**
   * The cost that index scans are spared because a LIMIT should end them early, where a filter lies
   * on the way. The planner assumes that matching rows are spread evenly along such a scan. If they
   * lie at its far end, it reads all.
   */
  public double earlyExitCost() {
    double cost = 0;
    for (PlanNode limit : nodes) {
      Optional<PlanNode> below =
          limit.is(NodeType.LIMIT) ? limit.input().filter(Plan::filters) : Optional.empty();
      double spared =
          below.map(input -> 1 - limit.cost() / Math.max(0.01, input.cost())).orElse(0.0);
      while (below.isPresent() && !below.get().is(NodeType.SORT, NodeType.HASH, NodeType.LIMIT)) {
        if (below.get().is(NodeType.INDEX_SCAN, NodeType.INDEX_ONLY_SCAN)) {
          cost += below.get().cost() * Math.max(0, spared);
        }
        below = below.get().input();
      }
    }
    return cost;
  }

  /** Each parallel-aware node, with the number of processes among which its rows are divided. */
  public Map<PlanNode, Double> parallelScans() {
    Map<PlanNode, Double> scans = new HashMap<>();
    for (PlanNode gather : nodes) {
      gather
          .parallelDivisor()
          .ifPresent(
              processes ->
                  under(gather).nodes().stream()
                      .filter(node -> node.operator().parallelAware())
                      .forEach(node -> scans.put(node, processes)));
    }
    return scans;
  }

  /** The number of relations in its largest join. */
  public int widestJoin() {
    return nodes.stream().filter(PlanNode::isJoin).mapToInt(Plan::joined).max().orElse(1);
  }

  /** The rows that pg_stat_statements would count for one call: returned, or written. */
  public double rows() {
    double each =
        root().is(NodeType.MODIFY_TABLE)
            ? root().input().map(PlanNode::rows).orElse(0.0)
            : root().rows();
    return each * Math.max(1, tasks);
  }

  /** Whether the rows of a call tell how many rows its conditions let through. */
  public boolean revealsSelectivity() {
    return nodes.stream()
        .noneMatch(
            node ->
                node.is(
                    NodeType.AGGREGATE,
                    NodeType.GROUP,
                    NodeType.LIMIT,
                    NodeType.UNIQUE,
                    NodeType.SET_OP,
                    NodeType.PROJECT_SET));
  }

  /**
   * Whether the statement names one relation and nothing else, not even a view or a subquery.
   * EXPLAIN VERBOSE leaves its output columns unqualified in exactly that case.
   */
  public boolean hasOneRelation() {
    List<PlanNode> scans = nodes.stream().filter(PlanNode::scansTable).toList();
    return scans.size() == 1
        && scans.get(0).expressions(Clause.OUTPUT).stream()
            .map(SqlText::expression)
            .anyMatch(
                output -> output.is(Expression.Syntax.COLUMN) && output.qualifier().isEmpty());
  }

  private static double rescanCost(PlanNode node, boolean inLoop) {
    double cost = inLoop && node.is(NodeType.SEQ_SCAN) ? node.cost() : 0;
    for (PlanNode child : node.children()) {
      boolean loops = child.isCalled() ? !node.hashes(child) : node.loopsOver(child);
      boolean once =
          child.is(NodeType.HASH) || child.relationship() == PlanNode.Relationship.INIT_PLAN;
      cost += rescanCost(child, loops || (inLoop && !once));
    }
    return cost;
  }

  private static int joined(PlanNode node) {
    return node.isJoin()
            || node.is(
                NodeType.HASH,
                NodeType.SORT,
                NodeType.MATERIALIZE,
                NodeType.MEMOIZE,
                NodeType.GATHER)
        ? node.inputs().stream().mapToInt(Plan::joined).sum()
        : 1;
  }

  private static boolean filters(PlanNode node) {
    return node.has(Clause.FILTER) || node.children().stream().anyMatch(Plan::filters);
  }

  private static void collect(PlanNode node, List<PlanNode> nodes) {
    nodes.add(node);
    node.children().forEach(child -> collect(child, nodes));
  }
}
