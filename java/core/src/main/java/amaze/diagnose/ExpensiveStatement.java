package amaze.diagnose;

import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.plan.PlanRelations;
import amaze.spi.AmazeException;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import amaze.workload.Evidence;
import amaze.workload.PlannedStatement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * A statement under diagnosis: today's plan, its scans, and what its calls are known to have done.
 */
final class ExpensiveStatement {
  /** Of a plan with more scans, only the most expensive ones are examined. */
  private static final int MOST_SCANS = 8;

  /** A scan with this share of the cost of all scans decides the statement's time. */
  private static final double MAIN_WEIGHT = 0.3;

  private final DatabaseContext server;
  private final PlannedStatement planned;
  private final Plan plan;
  private final Optional<IndexGain> gain;
  private final List<TableScan> scans = new ArrayList<>();

  private ExpensiveStatement(
      DatabaseContext server, PlannedStatement planned, Plan plan, Optional<IndexGain> gain) {
    this.server = server;
    this.planned = planned;
    this.plan = plan;
    this.gain = gain;
    Map<PlanNode, Double> loops = new HashMap<>(Map.of(plan.root(), 1.0));
    for (PlanNode node : plan.nodes()) {
      node.children()
          .forEach(child -> loops.put(child, loops.getOrDefault(node, 1.0) * node.runsOf(child)));
    }
    ToDoubleFunction<PlanNode> cost = node -> node.cost() * loops.getOrDefault(node, 1.0);
    List<PlanNode> nodes =
        plan.nodes().stream()
            .filter(PlanNode::scansTable)
            .sorted(Comparator.comparingDouble(cost).reversed())
            .toList();
    double all = Math.max(0.01, nodes.stream().mapToDouble(cost).sum());
    for (PlanNode node : nodes.subList(0, Math.min(MOST_SCANS, nodes.size()))) {
      PlanRelations.table(node, server.catalog()::table)
          .ifPresent(
              table ->
                  Heap.of(server, node.source().schema(), node.source().relation())
                      .ifPresent(
                          heap ->
                              scans.add(
                                  new TableScan(
                                      node,
                                      table,
                                      heap,
                                      loops.getOrDefault(node, 1.0),
                                      cost.applyAsDouble(node) / all))));
    }
  }

  /** None if it can no longer be planned. */
  static Optional<ExpensiveStatement> of(
      DatabaseContext server, PlannedStatement planned, Optional<IndexGain> gain) {
    return explain(server, planned.actor(), planned.sql())
        .map(plan -> new ExpensiveStatement(server, planned, plan, gain));
  }

  /**
   * With the built indexes alone, and in one process, so that each node shows all its rows. It does
   * not count among the planner calls by which a search is rationed.
   */
  static Optional<Plan> explain(DatabaseContext server, ExecutionRole role, String sql) {
    ExecutionRole alone =
        role.with("hypopg.enabled", "off").with("max_parallel_workers_per_gather", "0");
    return AmazeException.attempt(
        () -> Plan.parse(server.sandbox().text(alone, "EXPLAIN (VERBOSE, FORMAT JSON) " + sql)));
  }

  DatabaseContext server() {
    return server;
  }

  /** The class of its calls that takes most time. */
  PlannedStatement planned() {
    return planned;
  }

  Plan plan() {
    return plan;
  }

  /** Its plan with these of the planner's enable_ settings off. */
  Optional<Plan> planWithout(String... settings) {
    ExecutionRole role = planned.actor();
    for (String setting : settings) {
      role = role.with(setting, "off");
    }
    return explain(server, role, planned.sql());
  }

  /** The most expensive first. */
  List<TableScan> scans() {
    return scans;
  }

  /** The first finding for a scan that takes a good part of its time. */
  Optional<Finding> inMainScan(Function<TableScan, Optional<Finding>> cause) {
    return scans.stream()
        .filter(scan -> scan.weight() >= MAIN_WEIGHT)
        .flatMap(scan -> cause.apply(scan).stream())
        .findFirst();
  }

  /**
   * The share of a built index that one loop of a scan would read: all, unless it can search for
   * the first key.
   */
  double shareOfIndex(TableScan scan, String name) {
    Index index = server.existingIndexes().of(scan.table()).get(name);
    boolean searches =
        index == null
            ? scan.index().equals(Optional.of(name))
            : index.predicate().isEmpty()
                && scan.tests().stream()
                    .anyMatch(
                        test -> index.keys().get(0).column().equals(Optional.of(test.column())));
    return searches || scan.loops() > 1 ? scan.plannedShare() : 1;
  }

  /** What new indexes would do for it, if they help. */
  Optional<IndexGain> gain() {
    return gain;
  }

  /** Whether new indexes would leave no more than this share of its time. */
  boolean indexesLeave(double share) {
    return gain.filter(its -> its.ratio() <= share).isPresent();
  }

  /** Whether it is planned with values that only stand in for those of its calls. */
  boolean hasDrawnValues() {
    return planned.evidence().source() == Evidence.Source.STATISTICS;
  }

  /** Those of one call. */
  Optional<Double> recordedBlocks() {
    return planned.statement().blocksPerCall().filter(blocks -> blocks > 0);
  }

  double predictedBlocks() {
    return planned.currentPlan().work().work().blocks();
  }

  /** Those of one call: recorded, or else predicted. */
  double blocks() {
    return recordedBlocks().orElseGet(this::predictedBlocks);
  }

  /** The sentence that gives {@link #blocks}, and says which of the two it is. */
  String blocksSentence() {
    return (recordedBlocks().isPresent() ? "A call touches " : "A call is predicted to touch ")
        + Phrases.rounded(blocks())
        + " blocks.";
  }

  /**
   * Whether its calls touch about as many blocks as this, or more. Without a record, the plan is
   * believed.
   */
  boolean touches(double blocks) {
    return recordedBlocks().orElse(blocks) >= blocks / 2;
  }
}
