package amaze.cost;

import amaze.catalog.Table;
import amaze.db.ExecutionRole;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import amaze.plan.ScanPredicate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the cost model knows of a statement, whatever its plan. */
public final class QueryProfile {
  private final PlannerCosts costs;
  private final JoinGraph graph;
  private final ExecutionRole actor;
  private final List<Table> tables;
  private final double writtenRows;
  private final int widestJoin;
  private final boolean assumesValues;
  private final boolean searchesWithinValues;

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
    this.widestJoin = plan.widestJoin();
    this.assumesValues = assumesValues;
    this.searchesWithinValues =
        predicates.stream()
            .anyMatch(
                predicate ->
                    predicate.place() != ScanPredicate.Place.ORDER
                        && predicate.needsOperatorClass());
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

  /** As {@link Plan#widestJoin}. */
  public int widestJoin() {
    return widestJoin;
  }

  boolean assumesValues() {
    return assumesValues;
  }

  /** Whether it searches for a word, a member or a pattern. */
  boolean searchesWithinValues() {
    return searchesWithinValues;
  }
}
