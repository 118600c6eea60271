package amaze.whatif.simulated;

import amaze.catalog.Table;
import amaze.cost.CostModel;
import amaze.cost.EarlyExit;
import amaze.cost.PlannerCosts;
import amaze.index.Index;
import amaze.plan.Clause;
import amaze.plan.JoinType;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanNode;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a plan would cost with indexes that the planner cannot be shown. It keeps the planner's
 * plan, and puts a {@link IndexPath} in the place of a scan, of a sort under a LIMIT, or of a join,
 * wherever that is cheaper. The real planner may find a better plan still, so this errs on the low
 * side.
 */
public final class SimulatedIndexPlanner {
  /** A node as it would be, and the paths that have come into it. */
  private record Outcome(PlanNode node, List<IndexPath> paths) {
    double cost() {
      return node.cost();
    }
  }

  private final CostModel model;
  private final ScanCosts costs;
  private final PlannedStatement statement;
  private final Map<String, List<IndexPath>> byScan;

  public SimulatedIndexPlanner(
      CostModel model, IndexPaths paths, PlannedStatement statement, List<Index> modelled) {
    this.model = model;
    this.costs = new ScanCosts(model.costs());
    this.statement = statement;
    this.byScan =
        paths.of(modelled, statement).stream()
            .filter(path -> isCredible(statement, path))
            .collect(Collectors.groupingBy(IndexPath::alias));
  }

  /** The names are those under which the plan shows its hypothetical indexes. */
  public PlanEstimate estimate(Plan plan, Map<String, Index> names) {
    Outcome outcome = best(plan.root());
    PlanEstimate kept =
        model.estimate(
            outcome.paths().isEmpty() ? plan : Plan.under(outcome.node()),
            names,
            statement.currentPlan(),
            statement.callMilliseconds());

    Map<Index, Double> used = new LinkedHashMap<>(kept.used());
    Map<String, List<Index>> modelled = new HashMap<>();
    for (IndexPath path : outcome.paths()) {
      modelled.put(path.alias(), path.indexes());
      path.indexes()
          .forEach(
              index ->
                  used.merge(
                      index, rows(path, path.lookupShare().orElse(path.share())), Math::max));
    }
    return kept.withSimulated(used, kept.summary().withSimulated(modelled));
  }

  /**
   * A statement that touches few pages has an index already, even where the values that amaze drew
   * keep the planner from showing it.
   */
  private static boolean isCredible(PlannedStatement statement, IndexPath path) {
    double needed =
        path.ordered()
            ? 1
            : PlannerCosts.pages(path.table(), rows(path, path.lookupShare().orElse(path.share())));
    return statement
        .statement()
        .blocksPerCall()
        .map(blocks -> blocks > 2 * needed + 10)
        .orElse(true);
  }

  private Outcome best(PlanNode node) {
    List<Outcome> ways = new ArrayList<>(List.of(fromChildren(node)));
    // A scan with no filter has an index for all that it searches for.
    for (IndexPath path : node.has(Clause.FILTER) ? pathsOf(node) : List.<IndexPath>of()) {
      double rows = rows(path, path.share());
      double part = part(node, path);
      double cost =
          costs.search(path, 0)
              + part
                  * (costs.search(path, rows)
                      - costs.search(path, 0)
                      + costs.planner().bitmapFetch(path.table(), rows));
      ways.add(
          new Outcome(
              SyntheticPlanNodes.scan(
                  node, path, NodeType.BITMAP_HEAP_SCAN, cost, part * rows, node.rows()),
              List.of(path)));
    }

    if (node.is(NodeType.LIMIT)) {
      // Against a plan that bets on an early exit, a path may cost what that bet does.
      double bet =
          Plan.under(ways.get(0).node()).earlyExitCost()
              * EarlyExit.excess(statement.currentPlan().query());

      return limited(node).stream()
          .filter(way -> way.cost() < ways.get(0).cost() + bet)
          .min(Comparator.comparingDouble(Outcome::cost))
          .orElse(ways.get(0));
    }
    if (node.isJoin()) {
      ways.addAll(lookups(node));
    }
    return Collections.min(ways, Comparator.comparingDouble(Outcome::cost));
  }

  private Outcome fromChildren(PlanNode node) {
    List<PlanNode> children = new ArrayList<>();
    List<IndexPath> used = new ArrayList<>();
    double saved = 0;
    double floor = 0;
    for (PlanNode child : node.children()) {
      Outcome outcome = best(child);
      children.add(outcome.node());
      used.addAll(outcome.paths());
      saved += (child.cost() - outcome.cost()) * node.runsOf(child);
      floor += outcome.cost();
    }
    if (used.isEmpty()) {
      return new Outcome(node, used);
    }
    // A LIMIT has not paid for all that was saved below it, and a cheap plan needs no workers.
    double cost =
        node.is(NodeType.LIMIT, NodeType.GATHER, NodeType.GATHER_MERGE)
            ? floor
            : Math.max(floor, node.cost() - saved);
    return cost < node.cost()
        ? new Outcome(SyntheticPlanNodes.above(node, children, cost), used)
        : new Outcome(node, List.of());
  }

  /**
   * A path needs to be read only until the LIMIT has its rows, unless they must be sorted first.
   */
  private List<Outcome> limited(PlanNode limit) {
    boolean sorted = false;
    Optional<PlanNode> below = limit.input();
    while (below.isPresent()
        && below.get().subplans().isEmpty()
        && below
            .get()
            .is(
                NodeType.SORT,
                NodeType.LOCK_ROWS,
                NodeType.GATHER,
                NodeType.GATHER_MERGE,
                NodeType.RESULT)) {
      sorted |= below.get().is(NodeType.SORT);
      below = below.get().input();
    }
    // An index scan may be there for its order.
    sorted |=
        below.filter(scan -> scan.is(NodeType.INDEX_SCAN, NodeType.INDEX_ONLY_SCAN)).isPresent();
    List<Outcome> ways = new ArrayList<>();
    boolean filters = below.filter(scan -> scan.has(Clause.FILTER)).isPresent();
    for (IndexPath path : below.map(this::pathsOf).orElse(List.of())) {
      if (!filters && !path.ordered()) {
        continue;
      }
      double found = rows(path, path.share());
      double read =
          Math.min(
              found, limit.rows() * Math.max(1, found / Math.max(1, below.orElseThrow().rows())));
      boolean stops = path.ordered() || !sorted;
      double searched = !stops || path.indexes().get(0).method().equals("gin") ? found : read;
      double cost =
          costs.search(path, searched)
              + (stops
                  ? costs.fetchInOrder(path.table(), read)
                  : costs.planner().bitmapFetch(path.table(), found));
      ways.add(
          new Outcome(
              SyntheticPlanNodes.instead(
                  limit,
                  SyntheticPlanNodes.scan(
                      below.orElseThrow(),
                      path,
                      stops ? NodeType.INDEX_SCAN : NodeType.BITMAP_HEAP_SCAN,
                      cost,
                      stops ? read : found,
                      limit.rows())),
              List.of(path)));
    }

    return ways;
  }

  /**
   * A nested loop that looks up the rows of one side, if no row of that side must be kept
   * unmatched.
   */
  private List<Outcome> lookups(PlanNode join) {
    List<PlanNode> sides = join.inputs();
    List<Outcome> ways = new ArrayList<>();
    for (int side = 0; side < sides.size() && sides.size() == 2; side++) {
      JoinType type = join.joinType();
      boolean allowed =
          (type == JoinType.INNER || (type != JoinType.FULL && type.isRight() == (side == 0)))
              // The inner side of a loop can have parameters, and then cannot become the outer
              // side.
              && (side == 1 || !join.is(NodeType.NESTED_LOOP) || join.has(Clause.JOIN_FILTER));
      for (IndexPath path :
          allowed ? pathsOf(withoutBuffer(sides.get(side))) : List.<IndexPath>of()) {
        if (path.lookupShare().isPresent()) {
          PlanNode outer = withoutBuffer(sides.get(1 - side));
          Outcome other = best(outer);
          double each = rows(path, path.lookupShare().getAsDouble());
          double lookups =
              outer.rows() * costs.search(path, each)
                  + costs.fetchInOrder(path.table(), outer.rows() * each);
          PlanNode scan = withoutBuffer(sides.get(side));
          PlanNode inner =
              SyntheticPlanNodes.scan(
                  scan,
                  path,
                  NodeType.INDEX_SCAN,
                  lookups / Math.max(1, outer.rows()),
                  each,
                  scan.rows());
          ways.add(
              new Outcome(
                  SyntheticPlanNodes.loop(join, other.node(), inner, other.cost() + lookups),
                  Stream.concat(other.paths().stream(), Stream.of(path)).toList()));
        }
      }
    }

    return ways;
  }

  private static PlanNode withoutBuffer(PlanNode node) {
    return node.is(NodeType.HASH, NodeType.SORT, NodeType.MATERIALIZE)
        ? node.input().map(SimulatedIndexPlanner::withoutBuffer).orElse(node)
        : node;
  }

  private List<IndexPath> pathsOf(PlanNode node) {
    return node.scansTable() ? byScan.getOrDefault(node.alias(), List.of()) : List.of();
  }

  /** The share of a partitioned table that one scan reads, as far as its cost tells. */
  private double part(PlanNode scan, IndexPath path) {
    Table table = path.table();
    return table.storage().partitioned() && scan.is(NodeType.SEQ_SCAN)
        ? Math.min(1, scan.cost() / model.costs().seqScan(table))
        : 1.0 / Math.max(1, table.storage().partitions());
  }

  private static double rows(IndexPath path, double share) {
    return Math.max(1, share * path.table().storage().rows());
  }
}
