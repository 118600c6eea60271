package amaze.plan;

import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One node of a plan. Nodes are compared by identity. Schemas, outputs and qualified names need
 * EXPLAIN VERBOSE.
 *
 * @param subplanName such as "SubPlan 1" or "CTE totals", or empty for an input of its parent
 * @param actual present where EXPLAIN ANALYZE made the plan
 */
public record PlanNode(
    Operator operator,
    Source source,
    Relationship relationship,
    String subplanName,
    Estimate estimate,
    Optional<Actual> actual,
    Map<Clause, List<SqlText>> clauses,
    List<PlanNode> children) {
  private static final Pattern HASHED = Pattern.compile("hashed (SubPlan \\w+)");

  /** EXPLAIN's "Parent Relationship". A root has none. */
  public enum Relationship {
    OUTER,
    INNER,
    MEMBER,
    INIT_PLAN,
    SUB_PLAN,
    SUBQUERY,
    OTHER,
    NONE
  }

  /** How an Aggregate or a SetOp finds its groups. */
  public enum Strategy {
    PLAIN,
    SORTED,
    HASHED,
    MIXED,
    OTHER,
    NONE
  }

  /**
   * What a node does.
   *
   * @param name its type as EXPLAIN prints it
   * @param command the statement of a ModifyTable, such as "Update"
   */
  public record Operator(
      NodeType type,
      String name,
      JoinType joinType,
      boolean innerUnique,
      Strategy strategy,
      boolean parallelAware,
      boolean backward,
      String command) {}

  /** What a node reads or writes. A name that does not apply is empty. */
  public record Source(
      String schema, String relation, String alias, String index, String cte, String function) {}

  /**
   * The planner's figures for one execution of a node.
   *
   * @param workers those planned, for a Gather or Gather Merge
   * @param fetchedRows what the index returns before any filter, in a simulated index scan
   */
  public record Estimate(
      double startupCost,
      double totalCost,
      double rows,
      int width,
      int workers,
      OptionalDouble fetchedRows) {}

  /** What EXPLAIN ANALYZE measured. All but the loops are averages for one loop. */
  public record Actual(
      double rows,
      double loops,
      double startupMillis,
      double totalMillis,
      double removedByFilter,
      double removedByJoinFilter,
      double removedByRecheck) {}

  public NodeType type() {
    return operator.type();
  }

  public String typeName() {
    return operator.name();
  }

  public boolean is(NodeType... types) {
    for (NodeType each : types) {
      if (each == type()) {
        return true;
      }
    }
    return false;
  }

  public JoinType joinType() {
    return operator.joinType();
  }

  public boolean isJoin() {
    return joinType() != JoinType.NONE;
  }

  public double cost() {
    return estimate.totalCost();
  }

  public double startupCost() {
    return estimate.startupCost();
  }

  public double rows() {
    return estimate.rows();
  }

  public OptionalDouble fetchedRows() {
    return estimate.fetchedRows();
  }

  /** For a Gather, the planner's figure for the processes that share the work below it. */
  public OptionalDouble parallelDivisor() {
    int workers = estimate.workers();
    return workers > 0
        ? OptionalDouble.of(workers + Math.max(0, 1 - 0.3 * workers))
        : OptionalDouble.empty();
  }

  public String alias() {
    return source.alias();
  }

  public Optional<String> index() {
    return source.index().isEmpty() ? Optional.empty() : Optional.of(source.index());
  }

  /** Whether it reads a table, as opposed to writing one or working on other nodes' rows. */
  public boolean scansTable() {
    return !source.relation().isEmpty() && type() != NodeType.MODIFY_TABLE;
  }

  public boolean has(Clause clause) {
    return clauses.containsKey(clause);
  }

  /** At most one for a condition, and one for each key or output. */
  public List<SqlText> expressions(Clause clause) {
    return clauses.getOrDefault(clause, List.of());
  }

  public Optional<SqlText> condition(Clause clause) {
    return has(clause) ? Optional.of(expressions(clause).get(0)) : Optional.empty();
  }

  /** Those of {@link Clause#CONDITIONS}. */
  public List<SqlText> conditions() {
    List<SqlText> all = new ArrayList<>();
    Clause.CONDITIONS.forEach(clause -> all.addAll(expressions(clause)));
    return all;
  }

  /** Whether its filter starts with the constant false. */
  public boolean rejectsEveryRow() {
    return condition(Clause.ONE_TIME_FILTER)
        .or(() -> condition(Clause.FILTER))
        .map(SqlText::text)
        .filter(filter -> filter.equals("false") || filter.startsWith("(false AND "))
        .isPresent();
  }

  /** How many times its cost counts a child's. A subplan that is hashed runs once. */
  public double runsOf(PlanNode child) {
    if (child.isCalled()) {
      double own = cost() - input().map(PlanNode::cost).orElse(0.0);
      return Math.max(1, Math.floor(own / Math.max(0.01, child.cost())));
    }
    return loopsOver(child) && !child.is(NodeType.MATERIALIZE, NodeType.MEMOIZE)
        ? input().map(PlanNode::rows).orElse(1.0)
        : 1;
  }

  /** Whether it is a nested loop, and this child its inner side. */
  public boolean loopsOver(PlanNode child) {
    return type() == NodeType.NESTED_LOOP && child.relationship == Relationship.INNER;
  }

  /** Whether it is a SubPlan or an InitPlan. */
  public boolean isSubplan() {
    return !subplanName.isEmpty();
  }

  /** Whether it is a subplan that an expression calls, as opposed to one that runs first. */
  public boolean isCalled() {
    return relationship == Relationship.SUB_PLAN;
  }

  /** Whether its conditions look rows up in a subplan's hashed result. */
  public boolean hashes(PlanNode subplan) {
    return conditions().stream()
        .flatMap(condition -> HASHED.matcher(condition.text()).results())
        .anyMatch(found -> found.group(1).equals(subplan.subplanName));
  }

  /** The children that feed it, as opposed to its subplans. */
  public List<PlanNode> inputs() {
    return children.stream().filter(child -> !child.isSubplan()).toList();
  }

  public List<PlanNode> subplans() {
    return children.stream().filter(PlanNode::isSubplan).toList();
  }

  public Optional<PlanNode> input() {
    return children.stream().filter(child -> !child.isSubplan()).findFirst();
  }

  public PlanNode withoutActualRows() {
    List<PlanNode> planned = children.stream().map(PlanNode::withoutActualRows).toList();
    return new PlanNode(
        operator, source, relationship, subplanName, estimate, Optional.empty(), clauses, planned);
  }

  public PlanNode withOperator(Operator other) {
    return new PlanNode(
        other, source, relationship, subplanName, estimate, actual, clauses, children);
  }

  public PlanNode withEstimate(Estimate other) {
    return new PlanNode(
        operator, source, relationship, subplanName, other, actual, clauses, children);
  }

  public PlanNode withChildren(List<PlanNode> others) {
    return new PlanNode(
        operator,
        source,
        relationship,
        subplanName,
        estimate,
        actual,
        clauses,
        List.copyOf(others));
  }

  public PlanNode withRelationship(Relationship other, String name) {
    return new PlanNode(operator, source, other, name, estimate, actual, clauses, children);
  }

  /** With another filter, if it has one. */
  public PlanNode withFilter(SqlText filter) {
    Map<Clause, List<SqlText>> changed = new EnumMap<>(Clause.class);
    changed.putAll(clauses);
    changed.replace(Clause.FILTER, List.of(filter));
    return new PlanNode(
        operator,
        source,
        relationship,
        subplanName,
        estimate,
        actual,
        Collections.unmodifiableMap(changed),
        children);
  }

  /** Without its index and the conditions on that. */
  public PlanNode withoutIndex() {
    Map<Clause, List<SqlText>> kept = new EnumMap<>(Clause.class);
    kept.putAll(clauses);
    kept.keySet().removeAll(List.of(Clause.INDEX_COND, Clause.RECHECK_COND));
    Source table = new Source(source.schema(), source.relation(), source.alias(), "", "", "");
    return new PlanNode(
        operator,
        table,
        relationship,
        subplanName,
        estimate,
        actual,
        Collections.unmodifiableMap(kept),
        children);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** Without its conditions, which hold values from tables. */
  @Override
  public String toString() {
    return (typeName() + " " + alias()).strip();
  }
}
