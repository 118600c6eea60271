package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts a plan's rows again. The planner's counts for single tables stand. Those of joins are
 * worked out from the {@link JoinGraph} without rounding, since a count that has fallen to one row
 * is what makes a loop look free.
 */
final class CardinalityEstimator {
  /** What a test keeps that is no equality of two columns. */
  private static final double OTHER_TESTS = 1.0 / 3;

  /** The planner has no statistics for these, and often believes that nothing is left. */
  private static final double LEAST_UNMATCHED = 0.1;

  private static final double LEAST_OF_A_CTE = 0.05;

  /**
   * A flow, and what a join above it needs to know.
   *
   * @param pending equalities with the outer side of a loop, their own column on the right
   * @param unbound how many times as many rows it would have without those
   */
  private record Counted(
      EstimatedNode flow, Set<String> aliases, List<Equality> pending, double unbound) {}

  private final JoinGraph graph;
  private final Map<String, EstimatedNode> ctes = new HashMap<>();

  private CardinalityEstimator(JoinGraph graph) {
    this.graph = graph;
  }

  static EstimatedNode of(PlanNode root, JoinGraph graph) {
    return new CardinalityEstimator(graph).count(root, Set.of()).flow();
  }

  private Counted count(PlanNode node, Set<String> outer) {
    List<EstimatedNode> subplans = new ArrayList<>();
    List<PlanNode> inputs = new ArrayList<>();
    for (PlanNode child : node.children()) {
      if (child.isSubplan()) {
        EstimatedNode subplan = count(child, Set.of()).flow();
        subplans.add(subplan);
        ctes.put(child.subplanName(), subplan);
      } else {
        inputs.add(child);
      }
    }
    if (node.scansTable()) {
      return scan(node, outer, subplans);
    }
    return node.isJoin() && inputs.size() == 2
        ? join(node, inputs, outer, subplans)
        : other(node, inputs.stream().map(input -> count(input, outer)).toList(), subplans);
  }

  private Counted scan(PlanNode node, Set<String> outer, List<EstimatedNode> subplans) {
    List<Equality> pending =
        outer.isEmpty()
            ? List.of()
            : graph.scanTests(node).equalities().stream()
                .map(test -> test.from(outer))
                .filter(test -> outer.contains(test.left().alias()))
                .toList();
    double rows = node.rows();
    double unbound = 1;
    if (!pending.isEmpty()) {
      double values =
          pending.stream()
              .mapToDouble(test -> Math.max(1, graph.distinct(test.right())))
              .max()
              .orElse(1);
      unbound = graph.filteredRows(node.alias()).orElse(rows * values) / Math.max(1, rows);
    }
    return new Counted(
        new EstimatedNode(node, rows, rows, 0, 0, List.of(), subplans),
        Set.of(node.alias()),
        pending,
        unbound);
  }

  private Counted join(
      PlanNode node, List<PlanNode> sides, Set<String> above, List<EstimatedNode> subplans) {
    Counted outer = count(sides.get(0), above);
    Counted inner =
        count(sides.get(1), node.is(NodeType.NESTED_LOOP) ? union(above, outer.aliases()) : above);
    JoinClauses own = graph.joinTests(node);
    Set<Equality> tests = new LinkedHashSet<>();
    own.equalities().forEach(test -> tests.add(test.from(outer.aliases())));
    List<Equality> pending = new ArrayList<>(outer.pending());
    boolean binds = false;
    for (Equality test : inner.pending()) {
      boolean here = outer.aliases().contains(test.left().alias());
      (here ? tests : pending).add(test);
      binds |= here;
    }
    double left = outer.flow().rows();
    double right = inner.flow().rows() * (binds ? inner.unbound() : 1);
    double larger = Math.max(1, Math.max(left, right));
    double selectivity =
        Math.min(
            own.computed() ? 1 / larger : 1,
            graph.selectivity(List.copyOf(tests), outer.aliases(), inner.aliases(), larger));
    JoinClauses keyed = graph.tests(node, Clause.HASH_COND, Clause.MERGE_COND);
    List<Equality> keys =
        keyed.equalities().stream().map(test -> test.from(outer.aliases())).toList();
    double byKeys =
        keyed.computed() || keys.isEmpty() || keys.size() == tests.size()
            ? selectivity
            : graph.selectivity(keys, outer.aliases(), inner.aliases(), larger);

    double share = selectivity * (own.others() ? OTHER_TESTS : 1);
    double rows =
        joined(node.joinType(), left, right, share) * (node.has(Clause.FILTER) ? OTHER_TESTS : 1);
    return new Counted(
        new EstimatedNode(
            node,
            rows,
            left * right * selectivity,
            left * right * byKeys,
            right * share,
            List.of(outer.flow(), inner.flow()),
            subplans),
        union(outer.aliases(), inner.aliases()),
        pending,
        outer.unbound() * (binds ? 1 : inner.unbound()));
  }

  private static double joined(JoinType type, double left, double right, double share) {
    double pairs = left * right * share;
    return switch (type) {
      case LEFT -> Math.max(left, pairs);
      case RIGHT -> Math.max(right, pairs);
      case FULL -> Math.max(left + right, pairs);
      case SEMI -> Math.min(left, pairs);
      case RIGHT_SEMI -> Math.min(right, pairs);
      case ANTI -> Math.max(left * LEAST_UNMATCHED, left - pairs);
      case RIGHT_ANTI -> Math.max(right * LEAST_UNMATCHED, right - pairs);
      default -> pairs;
    };
  }

  private Counted other(PlanNode node, List<Counted> inputs, List<EstimatedNode> subplans) {
    Set<String> aliases = new HashSet<>(Set.of(node.alias()));
    List<Equality> pending = new ArrayList<>();
    List<EstimatedNode> flows = new ArrayList<>();
    double taken = 0;
    double planned = 0;
    for (Counted input : inputs) {
      aliases.addAll(input.aliases());
      pending.addAll(input.pending());
      flows.add(input.flow());
      taken += input.flow().rows();
      planned += input.flow().node().rows();
    }
    if (node.is(NodeType.APPEND, NodeType.MERGE_APPEND)) {
      List.copyOf(aliases).forEach(alias -> aliases.add(PlanRelations.stem(alias)));
      pending = byParent(pending);
    }
    EstimatedNode cte = ctes.get("CTE " + node.source().cte());
    double rows;
    if (node.is(NodeType.CTE_SCAN) && cte != null) {
      taken = cte.rows();
      rows = taken * Math.max(LEAST_OF_A_CTE, node.rows() / Math.max(1, cte.node().rows()));
    } else {
      rows = Math.min(mostGroups(node), planned > 0 ? scaled(node, taken, planned) : node.rows());
    }
    return new Counted(
        new EstimatedNode(node, rows, taken, 0, 0, flows, subplans),
        aliases,
        pending,
        inputs.isEmpty() ? 1 : inputs.get(0).unbound());
  }

  /** Each partition repeats the same equalities, which must count once. */
  private static List<Equality> byParent(List<Equality> pending) {
    Map<Operand.Reference, Equality> first = new LinkedHashMap<>();
    pending.forEach(test -> first.putIfAbsent(test.left(), test));
    return List.copyOf(first.values());
  }

  /** The planner loses a column's statistics above a subquery that groups. */
  private double mostGroups(PlanNode node) {
    List<SqlText> keys = node.expressions(Clause.GROUP_KEY);
    double most = keys.isEmpty() ? Double.POSITIVE_INFINITY : 1;
    for (SqlText key : keys) {
      double distinct = graph.distinct(key);
      most *= distinct > 0 ? distinct + 1 : Double.POSITIVE_INFINITY;
    }
    return most;
  }

  /** The planner's rows, for an input of this many where it expected that many. */
  private static double scaled(PlanNode node, double taken, double planned) {
    double growth = taken / planned;
    if (node.is(NodeType.LIMIT)) {
      return node.rows() < planned ? Math.min(taken, node.rows()) : taken;
    }
    if (node.operator().strategy() == PlanNode.Strategy.PLAIN) {
      return 1;
    }
    // Groups grow with the input only as far as it was the input that limited them.
    boolean groups =
        node.is(NodeType.AGGREGATE, NodeType.GROUP, NodeType.UNIQUE, NodeType.SET_OP) && growth > 1;
    return node.rows()
        * (groups ? Math.pow(growth, Math.min(1, 3 * node.rows() / planned)) : growth);
  }

  private static Set<String> union(Set<String> these, Set<String> those) {
    Set<String> all = new HashSet<>(these);
    all.addAll(those);
    return all;
  }
}
