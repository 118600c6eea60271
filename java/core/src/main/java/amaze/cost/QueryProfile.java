package amaze.cost;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.index.Index;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the cost model knows of a statement, whatever its plan. */
public final class QueryProfile {
  private final PlannerCosts costs;
  private final JoinGraph graph;
  private final ExecutionRole actor;
  private final List<Table> tables;
  private final double writtenRows;
  private final int widestJoin;
  private final double tasks;
  private final boolean assumesValues;
  private final boolean searchesWithinValues;
  private final Map<String, String> series;
  private final Observation observation;
  private final EarlyExit earlyExit;
  private final Map<String, Index> hypothetical;
  private final JoinSample sample;

  /**
   * From today's verbose plan. It assumes values where some of its constants stand in for
   * parameters.
   */
  public QueryProfile(
      PlannerCosts costs,
      Plan plan,
      PlanRelations scans,
      List<ScanPredicate> predicates,
      ExecutionRole actor,
      boolean writes,
      boolean assumesValues) {
    this.costs = costs;
    this.graph = new JoinGraph(plan, scans);
    this.actor = actor;
    Set<String> parents = new HashSet<>();
    this.tables =
        scans.all().stream()
            .filter(
                scan ->
                    !scan.table().storage().partitioned()
                        || parents.add(PlanRelations.stem(scan.alias())))
            .map(PlanRelations.Scan::table)
            .toList();
    this.writtenRows = writes ? plan.rows() : 0;
    this.tasks = plan.tasks();
    this.widestJoin = plan.widestJoin();
    this.assumesValues = assumesValues;
    this.searchesWithinValues =
        predicates.stream()
            .anyMatch(
                predicate ->
                    predicate.place() != ScanPredicate.Place.ORDER
                        && predicate.needsOperatorClass());
    this.series = assumesValues ? Map.of() : SeriesRows.in(plan);
    this.observation = Observation.NONE;
    this.earlyExit = EarlyExit.USUAL;
    this.hypothetical = Map.of();
    this.sample = JoinSample.NONE;
  }

  private QueryProfile(
      QueryProfile other,
      Observation observation,
      EarlyExit earlyExit,
      Map<String, Index> hypothetical,
      JoinSample sample) {
    this.costs = other.costs;
    this.graph = other.graph;
    this.actor = other.actor;
    this.tables = other.tables;
    this.writtenRows = other.writtenRows;
    this.widestJoin = other.widestJoin;
    this.tasks = other.tasks;
    this.assumesValues = other.assumesValues;
    this.searchesWithinValues = other.searchesWithinValues;
    this.series = other.series;
    this.observation = observation;
    this.earlyExit = earlyExit;
    this.hypothetical = hypothetical;
    this.sample = sample;
  }

  public QueryProfile with(Observation calls) {
    return new QueryProfile(this, calls, earlyExit, hypothetical, sample);
  }

  QueryProfile with(EarlyExit other) {
    return new QueryProfile(this, observation, other, hypothetical, sample);
  }

  /** For a plan that shows hypothetical indexes under these names. */
  QueryProfile with(Map<String, Index> names) {
    return new QueryProfile(this, observation, earlyExit, names, sample);
  }

  QueryProfile with(JoinSample its) {
    return new QueryProfile(this, observation, earlyExit, hypothetical, its);
  }

  JoinSample sample() {
    return sample;
  }

  /** The rows of a relation that pass its own filters, whatever it is joined to. */
  Optional<Double> filteredRows(String alias) {
    return Optional.ofNullable(observation.actualRows().get(Set.of(alias)))
        .or(() -> sample.filteredRows(alias))
        .or(() -> graph.filteredRows(alias));
  }

  /** The call of generate_series that has this alias, if its arguments are known constants. */
  Optional<String> series(String alias) {
    return Optional.ofNullable(series.get(alias));
  }

  Observation observation() {
    return observation;
  }

  EarlyExit earlyExit() {
    return earlyExit;
  }

  Optional<Index> hypothetical(String name) {
    return Optional.ofNullable(hypothetical.get(name));
  }

  public PlannerCosts costs() {
    return costs;
  }

  JoinGraph graph() {
    return graph;
  }

  ExecutionRole actor() {
    return actor;
  }

  /** Each as often as the statement names it. */
  List<Table> tables() {
    return tables;
  }

  double writtenRows() {
    return writtenRows;
  }

  /** As {@link Plan#tasks}. */
  double tasks() {
    return tasks;
  }

  /** As {@link Plan#widestJoin}. */
  public int widestJoin() {
    return widestJoin;
  }

  /** Whether an equality joins two of its relations. */
  public boolean hasJoins() {
    return !graph.equivalenceClasses().isEmpty();
  }

  boolean assumesValues() {
    return assumesValues;
  }

  /** Whether it searches for a word, a member or a pattern. */
  boolean searchesWithinValues() {
    return searchesWithinValues;
  }
}
