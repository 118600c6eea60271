package amaze.workload;

import amaze.catalog.Table;
import amaze.cost.CostCalculator;
import amaze.cost.JoinGraph;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.plan.AccessReader;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import amaze.plan.ScanPredicateReader;
import amaze.plan.TableAccess;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A statement that can be planned, with what its plan of today shows. Each is its own identity. */
public final class PlannedStatement {

  /** A gain that somebody waits for counts, however much other time the workload has. */
  public static final double LATENCY_SIGNIFICANT_MILLISECONDS = 100;

  /** The part of a call that no index removes, in cost: starting up, and writing each row. */
  private static final double CALL_COST = 20;

  private static final double WRITTEN_ROW_COST = 0.5;

  /**
   * A plan with more effort than this many passes over its tables is seldom as slow as it looks.
   */
  private static final double CREDIBLE_PASSES = 6;

  /** How many times slower than usual a statement can be for reasons other than its plan. */
  private static final double SLOWEST_PLAUSIBLE = 7.5;

  /** The share of a plan's cost from which its loops can be to blame for its time. */
  private static final double NOTABLE_RESCAN = 0.01;

  private static final double EARLY_EXIT_RISK = 0.2;

  private static final int MANY_RELATIONS = 8;

  /**
   * An index is seldom so much smaller than its table that more passes over it would be cheaper.
   */
  private static final double FEW_TURNS = 10;

  /** The default of geqo_threshold. */
  private static final int GENETIC_SEARCH = 12;

  private static final double DRAWN_ORDER_WEIGHT = 0.25;

  private static final Pattern ERASED_FIELD = Pattern.compile("(?i)extract\\s*\\(\\s*\\$");

  private final Statement statement;
  private final ExecutionRole actor;
  private final String sql;
  private final List<ValueAssumption> guesses;
  private final boolean limited;
  private final int widestJoin;
  private final boolean invitesLoops;
  private final JoinGraph joins;
  private final double credibleEffort;
  private final PlanEstimate today;
  private final double exposure;

  private final List<TableAccess> accesses;
  private final List<ScanPredicate> predicates;
  private final boolean searchesWithin;
  private final Optional<Double> rowsFound;
  private final Set<String> madeUp;
  private final List<Write> writes;
  private final Set<Table> scannedWhole;
  private final boolean oneRelation;
  private final boolean isWrite;
  private final double fixedCost;
  private final double milliseconds;

  PlannedStatement(
      Statement statement,
      ExecutionRole actor,
      ParameterBinder.Instance instance,
      DatabaseContext server,
      List<Write> writes,
      boolean isWrite) {
    this(
        statement,
        actor,
        instance,
        server,
        writes,
        isWrite,
        effort ->
            statement
                .measured()
                .map(Statement.Measured::milliseconds)
                .orElse(effort * CostCalculator.MILLISECONDS * statement.calls()));
  }

  private PlannedStatement(
      Statement statement,
      ExecutionRole actor,
      ParameterBinder.Instance instance,
      DatabaseContext server,
      List<Write> writes,
      boolean isWrite,
      DoubleUnaryOperator timeOfEffort) {
    Plan plan = instance.plan();
    PlanRelations scans = new PlanRelations(plan, server.catalog()::table);
    this.statement = statement;
    this.actor = actor;
    this.sql = instance.sql();
    this.guesses = instance.guesses();
    this.limited = plan.root().is(NodeType.LIMIT);
    this.joins = new JoinGraph(plan, scans, server.sampledStatistics());
    CostCalculator.CostEstimate effort = CostCalculator.of(plan, joins, Set.of());
    this.today = PlanEstimate.of(plan, effort.expected(), effort.features(), Map.of());
    this.exposure = effort.exposure();

    this.accesses = AccessReader.read(plan, scans, server.existingIndexes());
    this.predicates = ScanPredicateReader.read(plan, scans);
    this.searchesWithin =
        predicates.stream()
            .anyMatch(
                predicate ->
                    predicate.place() != ScanPredicate.Place.ORDER
                        && predicate.needsOperatorClass());
    this.rowsFound = statement.rowsFound(plan, scans);
    // The repair of extract($1 FROM x) has made up its field.
    this.madeUp = new HashSet<>(instance.madeUp());
    if (ERASED_FIELD.matcher(statement.text()).find() && statement.example().isEmpty()) {
      madeUp.add("epoch");
    }
    this.writes = writes;
    this.widestJoin = plan.widestJoin();
    this.invitesLoops =
        plan.nodes().stream().anyMatch(node -> node.isJoin() && node.rows() <= FEW_TURNS);
    this.scannedWhole =
        scans.all().stream()
            .filter(scan -> scan.node().is(NodeType.SEQ_SCAN))
            .map(PlanRelations.Scan::table)
            .collect(Collectors.toSet());
    this.oneRelation = plan.hasOneRelation();
    this.fixedCost = CALL_COST + (isWrite ? plan.rows() * WRITTEN_ROW_COST : 0);
    this.credibleEffort =
        CREDIBLE_PASSES
            * (CALL_COST + accesses.stream().mapToDouble(access -> pass(access.table())).sum());
    this.isWrite = isWrite;
    this.milliseconds = timeOfEffort.applyAsDouble(believedEffort(today));
  }

  /** With another text, of whose rows nothing was measured. */
  PlannedStatement rewritten(
      String other,
      Plan plan,
      DatabaseContext server,
      List<Write> its,
      DoubleUnaryOperator timeOfEffort) {
    return new PlannedStatement(
        new Statement(
            statement.text(),
            statement.role(),
            statement.calls(),
            Optional.empty(),
            statement.searchPath(),
            statement.example()),
        actor,
        new ParameterBinder.Instance(other, plan, guesses, madeUp),
        server,
        its,
        isWrite,
        timeOfEffort);
  }

  /** With other totals for the same calls. The plan is today's. */
  PlannedStatement measuredAs(Statement other, Plan plan, DatabaseContext server) {
    return new PlannedStatement(
        other,
        actor,
        new ParameterBinder.Instance(sql, plan, guesses, madeUp),
        server,
        writes,
        isWrite);
  }

  /** The effort of one call today. */
  double effort() {
    return believedEffort(today);
  }

  /** The time of all its calls for each unit of the effort of one. */
  double pace() {
    return milliseconds / believedEffort(today);
  }

  public Statement statement() {
    return statement;
  }

  public ExecutionRole actor() {
    return actor;
  }

  /** The text that is planned, with values in place of parameters. */
  public String sql() {
    return sql;
  }

  public List<ValueAssumption> guesses() {
    return guesses;
  }

  public PlanEstimate today() {
    return today;
  }

  public List<TableAccess> accesses() {
    return accesses;
  }

  public List<ScanPredicate> predicates() {
    return predicates;
  }

  /** The rows of a call, where they tell how many its conditions let through. */
  public Optional<Double> rowsFound() {
    return rowsFound;
  }

  /** The values in its plan that only stand in for erased ones. */
  public Set<String> madeUp() {
    return Collections.unmodifiableSet(madeUp);
  }

  public List<Write> writes() {
    return writes;
  }

  public Stream<Table> tables() {
    return Stream.concat(
        accesses.stream().map(TableAccess::table), writes.stream().map(Write::table));
  }

  /** Whether today's plan reads every row of this table. */
  public boolean scansWhole(Table table) {
    return scannedWhole.contains(table);
  }

  public boolean hasLimit() {
    return limited;
  }

  public boolean hasOneRelation() {
    return oneRelation;
  }

  /** Another plan of it, whose hypothetical indexes go by these names. */
  public PlanEstimate estimate(Plan plan, Map<String, Index> names) {
    CostCalculator.CostEstimate effort = CostCalculator.of(plan, joins, names.keySet());
    PlanEstimate estimate = PlanEstimate.of(plan, effort.expected(), effort.features(), names);
    double ratio = predictedRatio(estimate);
    double worse = effort.expected() + Math.max(0, effort.exposure() - exposure);
    return estimate.withTimes(
        ratio,
        Math.max(
            0, predictedRatio(PlanEstimate.of(plan, worse, effort.features(), names)) - ratio));
  }

  /**
   * How much of a scan that should end early is taken to be read all the same. Where the filter is
   * a search for a word, a member or a pattern, few rows match as a rule, and the scan reads them
   * all.
   */
  public double earlyExitRisk() {
    return searchesWithin ? 1 : EARLY_EXIT_RISK;
  }

  /** A time of all its calls, as the effort of one. */
  public double effortOf(double time) {
    return milliseconds > 0 ? believedEffort(today) * time / milliseconds : 0;
  }

  /** What one pass over a table takes in all its calls, at most. */
  public double millisecondsOfPass(Table table) {
    return milliseconds * Math.min(1, pass(table) / believedEffort(today));
  }

  /** Whether it joins so many relations that one plan of it takes as long as dozens of others. */
  public boolean isExpensiveToPlan() {
    return widestJoin >= MANY_RELATIONS;
  }

  /** Whether the planner expects so few rows of a join that it may read a whole index for each. */
  public boolean invitesLoops() {
    return invitesLoops;
  }

  int widestJoin() {
    return widestJoin;
  }

  /** The time of all its calls today. */
  public double milliseconds() {
    return milliseconds;
  }

  /** The predicted time of all its calls under another plan. */
  public double milliseconds(PlanEstimate plan) {
    return milliseconds * plan.ratio();
  }

  public double predictedRatio(PlanEstimate plan) {
    double ratio = effortRatio(plan);
    double explained =
        SLOWEST_PLAUSIBLE * CostCalculator.MILLISECONDS * believedEffort(today) * statement.calls();
    if (ratio > 1
        || milliseconds <= explained
        || today.rescanCost() < today.cost() * NOTABLE_RESCAN) {
      return ratio;
    }
    double rescans = Math.min(1, plan.rescanCost() / Math.max(1, today.rescanCost()));
    return (explained * ratio + (milliseconds - explained) * Math.min(ratio, rescans))
        / milliseconds;
  }

  /**
   * The effort of another plan over that of today's. Where the planner draws its join order by lot,
   * the built index will get another order than the hypothetical one, at about the same cost.
   */
  private double effortRatio(PlanEstimate plan) {
    double ratio = believedEffort(plan) / believedEffort(today);
    return widestJoin < GENETIC_SEARCH
        ? ratio
        : DRAWN_ORDER_WEIGHT * ratio
            + (1 - DRAWN_ORDER_WEIGHT) * plan.cost() / Math.max(1, today.cost());
  }

  /** Warns that a later plan of it has failed, unless the failure ends the run. */
  public void giveUp(AmazeException failure, EventListener events) {
    failure.throwIfFatal();
    events.warning(
        Phrases.quoted(statement.text())
            + " can no longer be planned: "
            + StatementText.reason(statement, failure),
        "The advice rests on the plans that were seen until now.");
  }

  private static double pass(Table table) {
    return (double) table.storage().pages() + table.storage().rows() / 100;
  }

  /**
   * One misjudged plan can hold nearly all of a workload's effort, so its excess counts for less.
   */
  private double believedEffort(PlanEstimate plan) {
    double effort = plan.effort() + plan.earlyExitCost() * earlyExitRisk() + fixedCost;
    return effort <= credibleEffort
        ? effort
        : credibleEffort * (1 + Math.log1p(Math.log(effort / credibleEffort)));
  }
}
