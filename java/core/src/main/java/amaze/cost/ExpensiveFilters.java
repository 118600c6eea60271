package amaze.cost;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.db.Sandbox;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.spi.AmazeException;
import amaze.sql.Expression;
import amaze.sql.Quoting;
import amaze.sql.SqlText;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The planner charges each condition of a filter to every row that a scan reads. The executor runs
 * the cheapest first, so an expensive one sees only the rows that pass those before it, under any
 * plan. This asks the planner what each condition costs and keeps. Nothing is run.
 */
final class ExpensiveFilters implements WorkRule, Correction {
  /** From the cost of this many operators on, the planner too treats a condition as expensive. */
  private static final double EXPENSIVE = 10;

  /**
   * The planner's cost of a filter's expensive conditions, for each row that a scan reads.
   *
   * @param charged as the planner has it
   * @param evaluated on the rows that reach them
   */
  private record Cost(double charged, double evaluated) {}

  private record Filter(ExecutionRole actor, double operatorCost, Table table, String sql) {
    Filter with(String other) {
      return new Filter(actor, operatorCost, table, other);
    }
  }

  private final Sandbox sandbox;
  private final Map<Filter, Cost> costs = new HashMap<>();
  private final Map<Filter, Optional<PlanNode>> scans = new HashMap<>();
  private final Map<String, Double> declared = new HashMap<>();

  ExpensiveFilters(Sandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Override
  public void count(NodeExecution execution, QueryProfile query, Work work) {
    PlanNode scan = execution.node();
    Table table = query.graph().table(scan.alias()).orElse(null);
    SqlText text = scan.condition(Clause.FILTER).orElse(null);
    if (table == null || text == null || !execution.isPlainScan()) {
      return;
    }
    Cost cost =
        costs.computeIfAbsent(
            new Filter(query.actor(), query.costs().operator(), table, text.text()),
            filter -> cost(filter, text.expression(), scan.alias()));
    work.add(Operation.EXPENSIVE_FILTER_COST, execution.rowsRead() * cost.evaluated());
    // ScanWork has counted the planner's charge.
    double charged = execution.rowsRead() * cost.charged();
    if (scan.is(NodeType.SEQ_SCAN)) {
      work.add(
          Operation.FILTER_COST,
          -Math.min(charged, ScanWork.filterCost(execution, table, query.costs())));
    } else if (scan.fetchedRows().isEmpty()) {
      work.add(
          Operation.INDEX_SCAN_COST,
          -Math.min(charged, ScanWork.indexScanCost(execution, table, query.costs())));
    }
  }

  private Cost cost(Filter filter, Expression conditions, String alias) {
    double charged = 0;
    double evaluated = 0;
    String before = "true";
    for (Expression condition : conditions.conjuncts()) {
      double cost = costOf(condition, filter, alias);
      if (cost >= EXPENSIVE * filter.operatorCost()) {
        charged += cost;
        evaluated += cost * (1 + perRow(filter.with(before), PlanNode::rows).orElse(0.0));
      }
      if (standsAlone(condition, alias)) {
        before += " AND " + sql(condition);
      }
    }
    return new Cost(charged, evaluated);
  }

  /** What cannot be planned by itself, as with a parameter, is priced part by part. */
  private double costOf(Expression expression, Filter filter, String alias) {
    if (expression.nodes().stream().noneMatch(ExpensiveFilters::mayBeExpensive)) {
      return 0;
    }
    if (standsAlone(expression, alias)) {
      return perRow(filter.with(sql(expression) + " IS NULL"), PlanNode::cost).orElse(0.0);
    }
    double own =
        expression.is(Expression.Syntax.CALL)
            ? filter.operatorCost() * declaredCost(expression.name(), filter.actor())
            : 0;
    return own
        + expression.arguments().stream()
            .mapToDouble(argument -> costOf(argument, filter, alias))
            .sum();
  }

  /** In operators: the least of all functions of this name. */
  private double declaredCost(String function, ExecutionRole actor) {
    String query =
        "SELECT coalesce(min(procost), 0)::text FROM pg_proc WHERE proname = "
            + Quoting.literal(function);
    return declared.computeIfAbsent(
        function, any -> Double.valueOf(sandbox.text(ExecutionRole.of(actor.role()), query)));
  }

  private static String sql(Expression expression) {
    return "(" + new Operand(expression).withoutAlias().text() + ")";
  }

  private static boolean standsAlone(Expression expression, String alias) {
    return expression.nodes().stream().noneMatch(node -> needsOtherRows(node, alias));
  }

  private static boolean needsOtherRows(Expression node, String alias) {
    return node.is(Expression.Syntax.PARAMETER)
        || (node.is(Expression.Syntax.COLUMN)
            && !node.qualifier().isEmpty()
            && !node.qualifier().equals(alias))
        || node.tokens().unwrapped().get(0).is("subplan", "initplan", "hashed");
  }

  private static boolean mayBeExpensive(Expression node) {
    return node.is(Expression.Syntax.CALL)
        || (node.is(Expression.Syntax.OPERATOR, Expression.Syntax.QUANTIFIED)
            && !node.name().matches("[-+*/]|[<>=]+|!?~~"));
  }

  /** How a filter changes a figure of a sequential scan, for each row of the table. */
  private Optional<Double> perRow(Filter filter, ToDoubleFunction<PlanNode> figure) {
    return seqScan(filter)
        .flatMap(
            filtered ->
                seqScan(filter.with("true"))
                    .map(
                        whole ->
                            (figure.applyAsDouble(filtered) - figure.applyAsDouble(whole))
                                / Math.max(1, whole.rows())));
  }

  /** None where the role may not read the table itself, as behind a view. */
  private Optional<PlanNode> seqScan(Filter filter) {
    return scans.computeIfAbsent(
        filter,
        any -> {
          ExecutionRole actor =
              filter
                  .actor()
                  .with("enable_seqscan", "on")
                  .with("enable_indexscan", "off")
                  .with("enable_bitmapscan", "off")
                  .with("max_parallel_workers_per_gather", "0");
          String query =
              "EXPLAIN (FORMAT JSON) SELECT FROM %s WHERE %s"
                  .formatted(filter.table().sql(), filter.sql());
          return AmazeException.attempt(() -> Plan.parse(sandbox.text(actor, query)).root());
        });
  }
}
