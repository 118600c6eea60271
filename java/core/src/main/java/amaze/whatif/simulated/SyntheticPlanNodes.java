package amaze.whatif.simulated;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.plan.Clause;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.PlanNode;
import amaze.plan.PlanNode.Estimate;
import amaze.plan.PlanNode.Operator;
import amaze.plan.PlanNode.Relationship;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The nodes of a plan that the planner would make, if it could be shown a modelled index. */
final class SyntheticPlanNodes {
  private SyntheticPlanNodes() {}

  /** A scan that fetches this many rows through a modelled index, and uses no other. */
  static PlanNode scan(
      PlanNode old, IndexPath path, NodeType type, double cost, double fetched, double rows) {
    String name = type == NodeType.INDEX_SCAN ? "Index Scan" : "Bitmap Heap Scan";
    return old.withoutIndex()
        .withFilter(remainingFilter(old, path))
        .withOperator(operator(old, type, name, JoinType.NONE))
        .withEstimate(estimate(old, cost, rows, OptionalDouble.of(fetched)))
        .withChildren(old.subplans());
  }

  static PlanNode above(PlanNode old, List<PlanNode> children, double cost) {
    return old.withEstimate(estimate(old, cost, old.rows(), old.fetchedRows()))
        .withChildren(children);
  }

  /** A node in the place that another has under its parent, with that one's subplans too. */
  static PlanNode instead(PlanNode old, PlanNode node) {
    return node.withRelationship(old.relationship(), old.subplanName())
        .withChildren(Stream.concat(old.subplans().stream(), node.children().stream()).toList());
  }

  /** The same join as a nested loop. It keeps its conditions, from which its rows are counted. */
  static PlanNode loop(PlanNode join, PlanNode outer, PlanNode inner, double cost) {
    Stream<PlanNode> sides =
        Stream.of(
            outer.withRelationship(Relationship.OUTER, ""),
            inner.withRelationship(Relationship.INNER, ""));
    return above(join, Stream.concat(join.subplans().stream(), sides).toList(), cost)
        .withOperator(
            operator(join, NodeType.NESTED_LOOP, "Nested Loop", join.joinType().asLeft()));
  }

  /**
   * The index answers the conditions that need no other columns than its own. Joins keep theirs.
   */
  private static SqlText remainingFilter(PlanNode scan, IndexPath path) {
    Set<String> indexed =
        path.indexes().stream()
            .flatMap(index -> index.dependencies().stream())
            .map(Column::name)
            .collect(Collectors.toSet());
    return new SqlText(
        scan.expressions(Clause.FILTER).stream()
            .flatMap(filter -> filter.expression().conjuncts().stream())
            .map(
                condition ->
                    condition.nodes().stream()
                                .filter(node -> node.is(Expression.Syntax.COLUMN))
                                .allMatch(
                                    column ->
                                        column.qualifier().isEmpty()
                                            && indexed.contains(column.name()))
                            && !condition.text().contains("SubPlan")
                        ? "true"
                        : condition.tokens().text())
            .collect(joining(" AND ")));
  }

  private static Operator operator(PlanNode old, NodeType type, String name, JoinType joinType) {
    Operator was = old.operator();
    return new Operator(
        type,
        name,
        joinType,
        was.innerUnique(),
        was.strategy(),
        was.parallelAware(),
        was.backward(),
        was.command());
  }

  private static Estimate estimate(PlanNode old, double cost, double rows, OptionalDouble fetched) {
    double startup = cost == old.cost() ? old.startupCost() : 0;
    return new Estimate(
        startup, cost, rows, old.estimate().width(), old.estimate().workers(), fetched);
  }
}
