package amaze.whatif;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.PlannerCosts;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.indicator.RatioDistribution;
import amaze.plan.ColumnUse;
import amaze.plan.ExplainClient;
import amaze.plan.Plan;
import amaze.plan.PlanEstimate;
import amaze.plan.ScanPredicate;
import amaze.plan.TableAccess;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.whatif.simulated.IndexPaths;
import amaze.whatif.simulated.PredicateSelectivity;
import amaze.whatif.simulated.SimulatedIndexPlanner;
import amaze.whatif.size.IndexReaders;
import amaze.whatif.size.SizeModel;
import amaze.whatif.writes.MaintenanceCost;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import amaze.workload.PlannerSessionPool;
import amaze.workload.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Answers what the workload would cost under a set of indexes. A statement is planned only with the
 * indexes that could matter to it, and only where the plans already seen leave the answer open.
 * Past the deadline, answers come from those plans alone.
 */
public final class WhatIf {

  private final DatabaseContext server;
  private final Workload workload;
  private final Deadline deadline;
  private final EventListener events;
  private final MaintenanceCost maintenance;
  private final IndexOwnCost ownCost;
  private final Shared shared;
  private final HypotheticalIndexes hypothetical;
  private final IndexPaths paths;

  private final Set<Index> fallbackIndexes = new HashSet<>();
  private final Map<Table, List<PlannedStatement>> readers = new HashMap<>();
  private final Map<Table, Set<Table>> neighbours = new HashMap<>();
  private final Map<Index, Set<PlannedStatement>> affected = new HashMap<>();
  private final WorkloadPlanCache seen;
  private final Optional<IndicatorScores> scores;
  private final Set<PlannedStatement> failed = new HashSet<>();

  /** What has been found out about the data, whatever the statements. */
  private record Shared(
      PredicateSelectivity selectivity,
      IndexReaders readers,
      SizeModel sizes,
      HypotheticalIndexes hypothetical) {
    static Shared of(DatabaseContext server, Deadline deadline) {
      PredicateSelectivity selectivity = new PredicateSelectivity(server);
      IndexReaders readers = new IndexReaders(server.session(), selectivity);
      SizeModel sizes = new SizeModel(server, selectivity, readers, deadline);
      return new Shared(
          selectivity,
          readers,
          sizes,
          // The hook is not in the sessions that Citus opens on its nodes.
          server.session().hasLibrary() && !server.session().database().hasExtension("citus")
              ? new PlannerHook(server, selectivity, readers, sizes)
              : new HypoPg(server, selectivity, readers));
    }
  }

  public WhatIf(
      DatabaseContext server, Workload workload, Deadline deadline, EventListener events) {
    this(server, workload, deadline, events, Shared.of(server, deadline));
  }

  private WhatIf(
      DatabaseContext server,
      Workload workload,
      Deadline deadline,
      EventListener events,
      Shared shared) {
    this.server = server;
    this.workload = workload;
    this.deadline = deadline;
    this.events = events;
    this.maintenance = new MaintenanceCost(server, workload, shared.sizes());
    this.ownCost = new IndexOwnCost(this, workload, server.session().blockSize());
    this.seen = new WorkloadPlanCache(this::affectedBy, maintenance);
    this.shared = shared;
    this.hypothetical = shared.hypothetical();
    this.paths = new IndexPaths(shared.selectivity());
    this.scores = server.indicator().map(IndicatorScores::new);
    for (PlannedStatement statement : workload.planned()) {
      List<Table> tables =
          statement.accesses().stream().map(TableAccess::table).distinct().toList();
      for (Table table : tables) {
        readers.computeIfAbsent(table, any -> new ArrayList<>()).add(statement);
        neighbours.computeIfAbsent(table, any -> new HashSet<>()).addAll(tables);
      }
    }
  }

  /** For other statements, with what has been found out about the data. */
  public WhatIf about(Workload other, Deadline its) {
    WhatIf whatIf = new WhatIf(server, other, its, events, shared);
    whatIf.fallbackIndexes.addAll(fallbackIndexes);
    return whatIf;
  }

  public Workload workload() {
    return workload;
  }

  PlannerSessionPool sessionPool() {
    return server.sessionPool();
  }

  public PredicateSelectivity selectivity() {
    return shared.selectivity();
  }

  public SizeModel sizes() {
    return shared.sizes();
  }

  public MaintenanceCost maintenance() {
    return maintenance;
  }

  public IndexOwnCost ownCost() {
    return ownCost;
  }

  /** Takes an index that the caller has written. Throws the error that its build would give. */
  public void takeFromCaller(Index index) {
    shared.readers().takeFromCaller(index);
    hypothetical.check(index);
  }

  /** Says that an index is small at the price of serving fewer statements than it seems to. */
  public void markAsFallback(Index index) {
    fallbackIndexes.add(index);
  }

  public boolean isFallback(Index index) {
    return fallbackIndexes.contains(index);
  }

  public boolean isUserSupplied(Index index) {
    return shared.readers().isUserSupplied(index);
  }

  /** What an index with more than plain columns answers in a statement, by amaze's own matching. */
  public List<ScanPredicate> servedSearches(Index index, PlannedStatement statement) {
    return IndexPaths.areNeededFor(index) ? paths.served(index, statement) : List.of();
  }

  /**
   * Whether amaze works out an index's use in a statement, because the planner cannot be shown it.
   */
  public boolean isSimulated(Index index, PlannedStatement statement) {
    return hypothetical.isSimulated(index, statement) && !hypothetical.canShow(index, statement);
  }

  /**
   * The plan that there would be without the built indexes of these OIDs, if they can be hidden.
   */
  public Optional<PlanEstimate> estimateWithout(PlannedStatement statement, List<Long> indexes) {
    return canHide() ? Optional.of(plan(statement, Set.of(), indexes)) : Optional.empty();
  }

  public boolean canHide() {
    return hypothetical.canHide();
  }

  /** With new indexes, and without the built ones of these OIDs. It always asks the planner. */
  public PlanEstimate plan(PlannedStatement statement, Set<Index> indexes, List<Long> hidden) {
    // In a fixed order, because the planner settles ties by it.
    List<Index> sorted = indexes.stream().sorted(Comparator.comparing(Index::definition)).toList();
    List<Index> shown =
        sorted.stream().filter(index -> hypothetical.canShow(index, statement)).toList();
    Function<ExplainClient, ExplainClient.HypotheticalPlan> call =
        hypothetical.prepare(statement.actor(), statement.sql(), shown, hidden);
    ExplainClient.HypotheticalPlan trial =
        server.sessionPool().onServer(pooled -> call.apply(pooled.planner()));
    List<Index> simulated =
        sorted.stream().filter(index -> hypothetical.isSimulated(index, statement)).toList();
    PlanEstimate estimate =
        simulated.isEmpty()
            ? estimate(statement, trial.plan(), trial.names())
            : new SimulatedIndexPlanner(server.costModel(), paths, statement, simulated)
                .estimate(trial.plan(), trial.names());
    return estimate.withMissingCost(hypothetical.missingCost(trial));
  }

  /** The planner's own plan of any text, with indexes that it can be shown. */
  public Plan explain(ExecutionRole actor, String sql, List<Index> indexes) {
    return hypothetical.prepare(actor, sql, indexes, List.of()).apply(server.planner()).plan();
  }

  /** Once indexes have been sized, makes those plans again that rested on a wrong guess. */
  public void planWithTrueSizes() {
    Set<Index> misjudged = hypothetical.updateSizes();
    sessionPool()
        .each(
            workload.planned(),
            statement -> {
              if (!deadline.isNear()
                  && !Collections.disjoint(misjudged, seen.indexesOf(statement))) {
                seen.forget(statement, misjudged).forEach(indexes -> estimate(statement, indexes));
              }
            });
  }

  /** The statements that read a table. */
  public List<PlannedStatement> readers(Table table) {
    return readers.getOrDefault(table, List.of());
  }

  /**
   * The statements whose plans this index could change: those that use a column that leads into it,
   * and those that could read all of it.
   */
  public Set<PlannedStatement> affectedBy(Index index) {
    return affected.computeIfAbsent(
        index,
        any ->
            readers(index.table()).stream()
                .filter(statement -> couldServe(index, statement))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** Of a plan that the caller has got from the planner, with its hypothetical indexes by name. */
  public PlanEstimate estimate(PlannedStatement statement, Plan plan, Map<String, Index> names) {
    return server
        .costModel()
        .estimate(plan, names, statement.currentPlan(), statement.callMilliseconds());
  }

  public PlanEstimate estimate(PlannedStatement statement, Collection<Index> indexes) {
    Set<Index> relevant = seen.relevant(statement, indexes);
    PlanCache cache = seen.cache(statement);
    return cache
        .known(relevant)
        .or(() -> ask(statement, relevant, cache))
        .orElseGet(() -> cache.bestSeen(relevant));
  }

  /** None with the regression indicator off, or for a plan that was measured. */
  public Optional<RatioDistribution> indicatorScore(PlannedStatement statement, PlanEstimate plan) {
    return scores
        .filter(any -> seen.measurement(statement, plan).isEmpty())
        .map(each -> each.of(statement, plan));
  }

  public WorkloadPlanCache seen() {
    return seen;
  }

  public ConfigurationDelta effect(Collection<Index> before, Collection<Index> after) {
    List<Index> changed = new ArrayList<>(difference(after, before));
    changed.addAll(difference(before, after));
    List<Index> nearBefore = near(changed, before);
    List<Index> nearAfter = near(changed, after);
    Map<PlannedStatement, List<Index>> had = seen.byStatement(nearBefore);
    Map<PlannedStatement, List<Index>> has = seen.byStatement(nearAfter);
    List<ConfigurationDelta.Change> changes =
        changed.stream()
            .flatMap(index -> affectedBy(index).stream())
            .distinct()
            .map(
                each ->
                    new ConfigurationDelta.Change(
                        each,
                        estimate(each, had.getOrDefault(each, List.of())),
                        estimate(each, has.getOrDefault(each, List.of()))))
            .toList();
    return new ConfigurationDelta(changes, maintenance.of(nearAfter) - maintenance.of(nearBefore));
  }

  /** Those of a set whose worth can depend on these indexes: their tables meet in a statement. */
  public List<Index> near(Collection<Index> indexes, Collection<Index> set) {
    Set<Table> tables = new HashSet<>();
    for (Index index : indexes) {
      tables.add(index.table());
      tables.addAll(neighbours.getOrDefault(index.table(), Set.of()));
    }
    return set.stream().filter(index -> tables.contains(index.table())).toList();
  }

  /** What one index adds to the others of a set, whether or not it is in that set. */
  public ConfigurationDelta marginal(Index index, Collection<Index> set) {
    List<Index> others =
        near(List.of(index), set).stream().filter(other -> !other.equals(index)).toList();
    return effect(others, Stream.concat(others.stream(), Stream.of(index)).toList());
  }

  /** The milliseconds that a set saves, less its upkeep. */
  public double saving(Collection<Index> indexes) {
    return effect(List.of(), indexes).net();
  }

  /** The statements whose plans use an index while this set is there. */
  public Stream<PlannedStatement> users(Index index, Collection<Index> set) {
    return affectedBy(index).stream().filter(statement -> estimate(statement, set).uses(index));
  }

  /** Why nothing could tell whether a statement would use this index, if that is so. */
  public Optional<String> whyNotTried(Index index, PlannedStatement statement) {
    return Optional.of(hypothetical.limit())
        .filter(any -> !hypothetical.canShow(index, statement) && index.conditions().isEmpty());
  }

  private static Set<Index> difference(Collection<Index> these, Collection<Index> those) {
    Set<Index> rest = new LinkedHashSet<>(these);
    those.forEach(rest::remove);
    return rest;
  }

  private boolean couldServe(Index index, PlannedStatement statement) {
    if (hypothetical.isSimulated(index, statement) && !servedSearches(index, statement).isEmpty()) {
      return true;
    }
    if (!hypothetical.canShow(index, statement)) {
      return false;
    }
    if (!index.isPlain() || index.isInverted()) {
      return hypothetical.mayMatch(index, statement);
    }

    List<Column> entries = entryColumns(index);
    return statement.accesses().stream()
        .filter(access -> access.table().equals(index.table()))
        .anyMatch(
            access ->
                entries.stream().anyMatch(access::uses)
                    || ((index.columns().stream().anyMatch(access::filters)
                            || index.columns().containsAll(access.read()))
                        && isCheaperToScan(index))
                    || (statement.traits().invitesLoops()
                        && !Collections.disjoint(
                            access.columns(ColumnUse.Purpose.JOIN), index.columns())));
  }

  /**
   * The planner reads a whole index that beats the table, for a condition on a later column or
   * because it has every column that is needed.
   */
  private boolean isCheaperToScan(Index index) {
    PlannerCosts costs = server.costModel().costs();
    double pages = (double) sizes().guess(index).value() / server.session().blockSize();
    return pages * costs.randomPage() + index.table().storage().rows() * costs.indexEntry()
        < costs.seqScan(index.table());
  }

  /** The first column and, from PostgreSQL 18 on, those that a scan can skip to over few values. */
  private List<Column> entryColumns(Index index) {
    List<Column> columns = index.columns();
    int count = 1;
    double skips = Math.max(1, columns.get(0).distinct());
    while (server.costModel().costs().skipScans()
        && count < columns.size()
        && skips < index.table().storage().pages()) {
      skips *= Math.max(1, columns.get(count++).distinct());
    }
    return columns.subList(0, count);
  }

  private Optional<PlanEstimate> ask(
      PlannedStatement statement, Set<Index> indexes, PlanCache cache) {
    if (deadline.passed() || failed.contains(statement)) {
      return Optional.empty();
    }
    try {
      return Optional.of(cache.add(indexes, plan(statement, indexes, List.of())));
    } catch (AmazeException failure) {
      statement.giveUp(failure, events);
      failed.add(statement);
      return Optional.empty();
    }
  }
}
