package amaze.cost;

import amaze.cost.JoinClauses.Equality;
import amaze.plan.Clause;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.Operand.Reference;
import amaze.plan.PlanNode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Counts a join's rows from those of its inputs. The planner rounds each count up to one row, and
 * counts a join differently in different plans. Here all plans of a statement agree.
 */
record JoinRows() implements RowCountRule, Correction {
  @Override
  public Optional<RowCounts> count(Question question) {
    PlanNode node = question.node();
    if (!node.isJoin() || question.inputs().size() != 2) {
      return Optional.empty();
    }
    JoinGraph graph = question.graph();
    EstimatedNode outer = question.inputs().get(0);
    EstimatedNode inner = question.inputs().get(1);
    JoinClauses own = graph.joinClauses(node);
    List<Equality> parameters = parameters(node, outer, inner, graph);
    List<Equality> all =
        Stream.concat(own.from(outer.aliases()).stream(), parameters.stream()).distinct().toList();

    double left = outer.rows().output();
    double right =
        inner.rows().output()
            * (parameters.isEmpty()
                ? question.sharedAmong()
                : unparameterized(inner, outer.aliases(), question.joins().query()));
    double larger = Math.max(1, Math.max(left, right));
    double selectivity =
        Math.min(
            own.computed() ? 1 / larger : 1,
            question.joins().of(all, outer.joined(), inner.joined(), larger));
    JoinClauses keys = graph.clauses(node, Clause.HASH_COND, Clause.MERGE_COND);
    double ofKeys =
        keys.computed() || keys.equalities().isEmpty() || keys.equalities().size() == all.size()
            ? selectivity
            : Math.max(
                selectivity,
                question.joins().of(keys.from(outer.aliases()), Set.of(), Set.of(), larger));

    double share =
        selectivity
            * own.keptBy(any -> true)
            * (parameters.isEmpty() ? 1 : keptBelow(inner, outer.aliases(), graph));
    double rows =
        joined(node.joinType(), left, right, share)
            * (node.has(Clause.FILTER) ? JoinClauses.OTHER_CLAUSE : 1);
    return Optional.of(new RowCounts(rows, left * right * ofKeys, right * share));
  }

  private static double joined(JoinType type, double left, double right, double share) {
    double pairs = left * right * share;
    double kept = type.isRight() ? right : left;
    return switch (type.asLeft()) {
      case LEFT -> Math.max(kept, pairs);
      case FULL -> Math.max(left + right, pairs);
      case SEMI -> Math.min(kept, pairs);
      case ANTI -> Math.max(Math.min(1, kept), kept - pairs);
      default -> pairs;
    };
  }

  /** What the conditions keep that a nested loop passes down, and that would else be its filter. */
  private static double keptBelow(EstimatedNode inner, Set<String> outer, JoinGraph graph) {
    return inner.node().scansTable()
        ? graph.scanClauses(inner.node()).keptBy(outer::contains)
        : inner.inputs().stream()
            .mapToDouble(input -> keptBelow(input, outer, graph))
            .min()
            .orElse(1);
  }

  /** The equalities that a nested loop passes down to the scans of its inner side. */
  private static List<Equality> parameters(
      PlanNode join, EstimatedNode outer, EstimatedNode inner, JoinGraph graph) {
    return join.is(NodeType.NESTED_LOOP) ? parameters(inner, outer.aliases(), graph) : List.of();
  }

  private static List<Equality> parameters(
      EstimatedNode inner, Set<String> outer, JoinGraph graph) {
    if (inner.node().scansTable()) {
      return graph.scanClauses(inner.node()).from(outer).stream()
          .filter(equality -> outer.contains(equality.left().alias()))
          .toList();
    }
    // Each partition repeats the same equalities, which must count once.
    boolean partitions = inner.node().is(NodeType.APPEND, NodeType.MERGE_APPEND);
    Set<Reference> seen = new HashSet<>();
    return inner.inputs().stream()
        .flatMap(input -> parameters(input, outer, graph).stream())
        .filter(equality -> seen.add(equality.left()) || !partitions)
        .toList();
  }

  /** How many times as many rows the inner side would have without those equalities. */
  private static double unparameterized(
      EstimatedNode inner, Set<String> outer, QueryProfile query) {
    JoinGraph graph = query.graph();
    PlanNode node = inner.node();
    if (node.scansTable()) {
      OptionalDouble values =
          parameters(inner, outer, graph).stream()
              .mapToDouble(equality -> Math.max(1, graph.distinct(equality.right())))
              .max();
      return values.isEmpty()
          ? 1
          : query.filteredRows(node.alias()).orElse(node.rows() * values.getAsDouble())
              / inner.rows().output();
    }
    List<EstimatedNode> sides = inner.inputs();
    double factor = sides.isEmpty() ? 1 : unparameterized(sides.get(0), outer, query);
    // A scan that its own loop parameterizes has been counted in full there.
    return node.isJoin()
            && sides.size() == 2
            && parameters(node, sides.get(0), sides.get(1), graph).isEmpty()
        ? factor * unparameterized(sides.get(1), outer, query)
        : factor;
  }
}
