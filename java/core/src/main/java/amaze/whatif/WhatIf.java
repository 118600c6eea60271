package amaze.whatif;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.db.Session;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Answers what the workload would cost under a set of indexes. A statement is planned only with the
 * indexes that could matter to it, and only where the plans already seen leave the answer open.
 * Past the deadline, answers come from those plans alone.
 */
public final class WhatIf {
  private static final int SKIP_SCANS_SINCE = 18;

  private final DatabaseContext server;
  private final Workload workload;
  private final Deadline deadline;
  private final EventListener events;
  private final MaintenanceCost maintenance;
  private final PredicateSelectivity selectivity;
  private final IndexPaths paths;

  private final Set<Index> callersOwn = new HashSet<>();
  private final Set<Index> fallbackIndexes = new HashSet<>();
  private final Map<Table, List<PlannedStatement>> readers = new HashMap<>();
  private final Map<Table, Set<Table>> neighbours = new HashMap<>();
  private final Map<Index, Set<PlannedStatement>> affected = new HashMap<>();
  private final WorkloadPlanCache seen;
  private final Optional<IndicatorScores> scores;
  private final Set<PlannedStatement> failed = new HashSet<>();

  public WhatIf(
      DatabaseContext server, Workload workload, Deadline deadline, EventListener events) {
    this(server, workload, deadline, events, new PredicateSelectivity(server));
  }

  private WhatIf(
      DatabaseContext server,
      Workload workload,
      Deadline deadline,
      EventListener events,
      PredicateSelectivity selectivity) {
    this.server = server;
    this.workload = workload;
    this.deadline = deadline;
    this.events = events;
    this.maintenance = new MaintenanceCost(workload, server.existingIndexes());
    this.seen = new WorkloadPlanCache(this::affectedBy, maintenance);
    this.selectivity = selectivity;
    this.paths = new IndexPaths(selectivity);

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
    WhatIf whatIf = new WhatIf(server, other, its, events, selectivity);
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
    return selectivity;
  }

  /** Says that the caller has written an index, so that its SQL is the caller's to run. */
  public void takeFromCaller(Index index) {
    callersOwn.add(index);
  }

  /** Says that an index is small at the price of serving fewer statements than it seems to. */
  public void markAsFallback(Index index) {
    fallbackIndexes.add(index);
  }

  public boolean isFallback(Index index) {
    return fallbackIndexes.contains(index);
  }

  public boolean isUserSupplied(Index index) {
    return callersOwn.contains(index);
  }

  /** What an index answers in a statement, where it is amaze's model and not HypoPG that tells. */
  public List<ScanPredicate> servedSearches(Index index, PlannedStatement statement) {
    return IndexPaths.areNeededFor(index) ? paths.served(index, statement) : List.of();
  }

  /** The statements that read a table. */
  public List<PlannedStatement> readers(Table table) {
    return readers.getOrDefault(table, List.of());
  }

  /**
   * The statements whose plans this index could change: those that use a column that leads into it,
   * and those that could read all of it in a loop.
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

  /** None with the regression indicator off. */
  public Optional<RatioDistribution> indicatorScore(PlannedStatement statement, PlanEstimate plan) {
    return scores.map(each -> each.of(statement, plan));
  }

  public WorkloadPlanCache seen() {
    return seen;
  }

  public ConfigurationDelta effect(Collection<Index> before, Collection<Index> after) {
    List<Index> changed = new ArrayList<>(difference(after, before));
    changed.addAll(difference(before, after));
    List<Index> nearBefore = near(changed, before);
    List<Index> nearAfter = near(changed, after);
    List<ConfigurationDelta.Change> changes =
        changed.stream()
            .flatMap(index -> affectedBy(index).stream())
            .distinct()
            .map(
                each ->
                    new ConfigurationDelta.Change(
                        each, estimate(each, nearBefore), estimate(each, nearAfter)))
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

  /** Whether neither HypoPG nor the model could tell if a statement would use this index. */
  public boolean cannotTry(Index index, PlannedStatement statement) {
    return !canSimulate(index, statement) && index.conditions().isEmpty();
  }

  /**
   * Whether HypoPG may be given this index for this statement. Unless the table is the statement's
   * only relation, it ignores an expression or a predicate, and a predicate can crash the server.
   * Such an index also holds the caller's SQL, which must not run with another role's rights.
   */
  private boolean canSimulate(Index index, PlannedStatement statement) {
    if (!isUserSupplied(index) || index.isInverted()) {
      return !IndexPaths.areNeededFor(index);
    }
    Session session = server.session();
    return index.isPlain()
        || (statement.traits().hasOneRelation()
            && !index.table().storage().partitioned()
            && session.hasRightsOf(session.caller().role(), statement.actor().role()));
  }

  private static Set<Index> difference(Collection<Index> these, Collection<Index> those) {
    Set<Index> rest = new LinkedHashSet<>(these);
    those.forEach(rest::remove);
    return rest;
  }

  private boolean couldServe(Index index, PlannedStatement statement) {
    if (!servedSearches(index, statement).isEmpty()) {
      return true;
    }
    if (!index.isPlain() || !canSimulate(index, statement)) {
      return canSimulate(index, statement);
    }

    List<Column> entries = entryColumns(index);
    return statement.accesses().stream()
        .filter(access -> access.table().equals(index.table()))
        .anyMatch(
            access ->
                entries.stream().anyMatch(access::uses)
                    || (statement.traits().invitesLoops()
                        && !Collections.disjoint(
                            access.columns(ColumnUse.Purpose.JOIN), index.columns())));
  }

  /** The first column and, from PostgreSQL 18 on, those that a scan can skip to over few values. */
  private List<Column> entryColumns(Index index) {
    List<Column> columns = index.columns();
    int count = 1;
    double skips = Math.max(1, columns.get(0).distinct());
    while (server.session().version() >= SKIP_SCANS_SINCE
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
      // In a fixed order, because the planner settles ties by it.
      List<Index> sorted =
          indexes.stream().sorted(Comparator.comparing(Index::definition)).toList();
      List<Index> shown = sorted.stream().filter(index -> canSimulate(index, statement)).toList();
      ExplainClient.HypotheticalPlan trial =
          server
              .sessionPool()
              .onServer(
                  pooled -> pooled.planner().tryWith(statement.actor(), statement.sql(), shown));

      List<Index> modelled = sorted.stream().filter(IndexPaths::areNeededFor).toList();
      PlanEstimate estimate =
          modelled.isEmpty()
              ? estimate(statement, trial.plan(), trial.names())
              : new SimulatedIndexPlanner(server.costModel(), paths, statement, modelled)
                  .estimate(trial.plan(), trial.names());
      return Optional.of(cache.add(indexes, estimate));
    } catch (AmazeException failure) {
      statement.giveUp(failure, events);
      failed.add(statement);
      return Optional.empty();
    }
  }
}
