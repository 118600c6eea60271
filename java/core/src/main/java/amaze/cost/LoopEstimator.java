package amaze.cost;

import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Operand;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.sql.Expression;
import amaze.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Follows a plan from its root down, as PostgreSQL's executor would, to tell how often each node
 * runs.
 */
final class LoopEstimator {
  /** The errors of many joins multiply, up to this. */
  private static final double LARGEST_ERROR = 30;

  private static final double MANY_ROWS = 10;

  private final QueryProfile query;
  private final double joinError;

  /** The largest share of each CTE's rows that a scan asks for, by subplan name. */
  private final Map<String, Double> cteShares = new HashMap<>();

  /** How often the subplan runs that is being followed. */
  private double subplanCalls = 1;

  /** Each join that feeds a nested loop is taken to be underestimated by this factor. */
  LoopEstimator(QueryProfile query, double joinError) {
    this.query = query;
    this.joinError = joinError;
  }

  NodeExecution run(EstimatedNode root) {
    return run(root, 1, 1);
  }

  private NodeExecution run(EstimatedNode node, double expectedLoops, double expectedShare) {
    Optional<PlanNode.Actual> actual = node.node().actual();
    double loops = actual.isPresent() ? actual.get().loops() : expectedLoops;
    double share = actual.isPresent() ? 1 : expectedShare;
    if (node.node().is(NodeType.CTE_SCAN)) {
      cteShares.merge("CTE " + node.node().source().cte(), share, Math::max);
    }
    List<NodeExecution> inputs = inputs(node, loops, share);
    // From the last, which may read the CTEs before it.
    List<NodeExecution> subplans = new ArrayList<>();
    for (int i = node.subplans().size() - 1; i >= 0; i--) {
      EstimatedNode subplan = node.subplans().get(i);
      double enclosing = subplanCalls;
      subplanCalls = Math.max(1, loops * share * calls(node, subplan.node()));
      subplans.add(0, run(subplan, subplanCalls, shareOf(subplan.node())));
      subplanCalls = enclosing;
    }
    return new NodeExecution(node, loops, share, inputs, subplans);
  }

  /** A Materialize is filled again whenever a column from outside its subplan changes. */
  private double refills(PlanNode materialize, double loops) {
    return subplanCalls > 1 && isCorrelated(materialize) ? Math.min(loops, subplanCalls) : 1;
  }

  /** A CTE is evaluated only as far as it is read, unless it writes. */
  private double shareOf(PlanNode subplan) {
    return subplan.is(NodeType.MODIFY_TABLE)
        ? 1
        : cteShares.getOrDefault(subplan.subplanName(), 1.0);
  }

  private List<NodeExecution> inputs(EstimatedNode node, double loops, double share) {
    List<EstimatedNode> inputs = node.inputs();
    return switch (node.node().type()) {
      case NESTED_LOOP -> nestedLoop(node, loops, share);
      case HASH_JOIN -> List.of(run(inputs.get(0), loops, share), run(inputs.get(1), loops, 1));
      case MERGE_JOIN -> mergeJoin(node, loops, share);
      case HASH, SORT -> each(inputs, loops, 1);
      case INCREMENTAL_SORT -> each(inputs, loops, Math.max(share, firstGroup(node.node())));
      case MATERIALIZE ->
          loops > 1 ? each(inputs, refills(node.node(), loops), 1) : each(inputs, loops, share);
      case MEMOIZE -> each(inputs, cacheMisses(node.node(), loops), 1);
      case LIMIT ->
          each(inputs, loops, share * query.earlyExit().share(node, limited(node), query));
      default -> each(inputs, loops, readsAllFirst(node.node()) ? 1 : share);
    };
  }

  private List<NodeExecution> each(List<EstimatedNode> inputs, double loops, double share) {
    return inputs.stream().map(input -> run(input, loops, share)).toList();
  }

  /**
   * A join that needs one match stops at the first. A lookup finds the rows counted for the join.
   */
  private List<NodeExecution> nestedLoop(EstimatedNode join, double loops, double share) {
    EstimatedNode outer = join.inputs().get(0);
    double error = Math.min(LARGEST_ERROR, Math.pow(joinError, outer.joins()));
    EstimatedNode inner = join.inputs().get(1);
    double read = 1;
    boolean findsOne = join.node().operator().innerUnique() && inner.rows().input() <= 1;
    if (!findsOne
        && (join.node().operator().innerUnique() || join.node().joinType().isSemiOrAnti())) {
      double matches = join.rows().matches();
      double found = Math.min(1, matches);
      read = 1 - found + found / (1 + places(join, Math.max(1, matches)));
    } else if (isLookup(inner) && !join.node().has(Clause.JOIN_FILTER)) {
      read = join.rows().matches() / inner.rows().output();
    }
    return List.of(
        run(outer, loops, share),
        run(inner, loops * Math.max(1, outer.rows().output() * error * share), read));
  }

  /** Matches that were written together lie in one place of a table, and end no scan earlier. */
  private double places(EstimatedNode join, double matches) {
    EstimatedNode inner = join.inputs().get(1);
    double correlation =
        query.graph().joinClauses(join.node()).from(inner.aliases()).stream()
            .flatMap(equality -> query.graph().column(equality.left()).stream())
            .mapToDouble(column -> Math.abs(column.correlation()))
            .max()
            .orElse(0);
    return 1 + (matches - 1) * (1 - correlation * correlation);
  }

  /**
   * A scan with a parameter from the outer side. The planner's rounding would distort a few rows.
   */
  private boolean isLookup(EstimatedNode inner) {
    return inner.node().scansTable()
        && inner.node().rows() >= MANY_ROWS
        && !query
            .graph()
            .clauses(inner.node(), Clause.INDEX_COND, Clause.RECHECK_COND)
            .equalities()
            .isEmpty();
  }

  /** It stops where one side's values end, which shows as a cost below that of its inputs. */
  private List<NodeExecution> mergeJoin(EstimatedNode join, double loops, double share) {
    double cost = join.node().cost();
    double inputs = join.inputs().stream().mapToDouble(input -> input.node().cost()).sum();
    double read = Math.min(1, cost / Math.max(0.01, inputs));
    return join.inputs().stream()
        .map(input -> run(input, loops, share * (input.node().cost() > cost / 3 ? read : 1)))
        .toList();
  }

  private double cacheMisses(PlanNode memoize, double loops) {
    double values = 1;
    for (SqlText keys : memoize.expressions(Clause.CACHE_KEY)) {
      for (Operand.Reference key : new Operand(keys.expression()).columns()) {
        values *= query.graph().distinct(key);
      }
    }
    return values > 1 ? -values * Math.expm1(-loops / values) : loops;
  }

  /**
   * The share of its input that an incremental sort reads before its first row, as its cost shows.
   */
  private static double firstGroup(PlanNode sort) {
    PlanNode input = sort.inputs().get(0);
    return Math.min(
        1,
        (sort.startupCost() - input.startupCost())
            / Math.max(1, input.cost() - input.startupCost()));
  }

  /** The share of its input that it reads. Rows that an OFFSET skips show only in its cost. */
  private static double limited(EstimatedNode limit) {
    PlanNode input = limit.inputs().get(0).node();
    double run = input.cost() - input.startupCost();
    double wanted = run > 1 ? input.rows() * (limit.node().cost() - input.startupCost()) / run : 0;
    return Math.min(
        1,
        Math.max(limit.rows().output(), wanted < input.rows() ? wanted : 0)
            / Math.max(1e-9, limit.rows().input()));
  }

  static boolean readsAllFirst(PlanNode node) {
    PlanNode.Strategy strategy = node.operator().strategy();
    return strategy != PlanNode.Strategy.NONE && strategy != PlanNode.Strategy.SORTED;
  }

  /** In one loop of its parent, or 0 for a subplan that runs once in all. */
  private double calls(EstimatedNode parent, PlanNode subplan) {
    PlanNode node = parent.node();
    // Only a verbose plan shows the outputs, but the cost tells a hashed subplan among them.
    if (!subplan.isCalled()) {
      return isCorrelated(subplan) ? 1 : 0;
    }
    if (node.hashes(subplan) || (node.rows() > 1 && node.runsOf(subplan) <= 1)) {
      return 0;
    }
    boolean inArgument =
        node.is(NodeType.AGGREGATE)
            && 2 * node.runsOf(subplan) >= parent.inputs().get(0).node().rows();
    if (inArgument || node.isJoin()) {
      return parent.rows().input();
    }
    Optional<SqlText> filter =
        node.condition(Clause.FILTER).filter(sql -> sql.text().contains(subplan.subplanName()));
    if (filter.isEmpty()) {
      return parent.rows().output();
    }
    boolean alone =
        !node.is(NodeType.AGGREGATE)
            && filter.get().expression().conjuncts().size() == 1
            && !filter.get().expression().is(Expression.Syntax.OR);
    return alone
        ? parent.rows().input()
        : parent.rows().output() * query.sample().testedForEach(node.alias());
  }

  /** Whether it depends on a column from outside it, and so runs again whenever that changes. */
  private boolean isCorrelated(PlanNode subtree) {
    List<PlanNode> nodes = Plan.under(subtree).nodes();
    Set<String> own = nodes.stream().map(PlanNode::alias).collect(Collectors.toSet());
    return nodes.stream()
        .filter(PlanNode::scansTable)
        .flatMap(scan -> query.graph().scanClauses(scan).from(own).stream())
        .anyMatch(equality -> !own.contains(equality.right().alias()));
  }
}
