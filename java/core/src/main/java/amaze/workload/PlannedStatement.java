package amaze.workload;

import amaze.catalog.Table;
import amaze.cost.CurrentPlan;
import amaze.db.ExecutionRole;
import amaze.plan.PlanEstimate;
import amaze.plan.ScanPredicate;
import amaze.plan.TableAccess;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that can be planned, with what its plan of today shows. Each is its own identity.
 *
 * @param sql the text that is planned, with values in place of parameters
 * @param madeUp the values in its plan that only stand in for normalised constants
 * @param rowsFound the rows of a call, where they tell how many its conditions let through
 * @param milliseconds the time of all its calls today: measured where it can be, or else predicted
 */
public record PlannedStatement(
    Statement statement,
    ExecutionRole actor,
    String sql,
    List<ValueAssumption> guesses,
    Set<String> madeUp,
    List<TableAccess> accesses,
    List<ScanPredicate> predicates,
    Optional<Double> rowsFound,
    List<Write> writes,
    PlanTraits traits,
    CurrentPlan currentPlan,
    double milliseconds) {

  /** A gain that somebody waits for counts, however much other time the workload has. */
  public static final double LATENCY_SIGNIFICANT_MILLISECONDS = 100;

  /** A plan of so many relations takes as long to make as dozens of others. */
  private static final int MANY_RELATIONS = 8;

  /**
   * Facts about today's plan.
   *
   * @param invitesLoops whether the planner expects so few rows of a join that it may read a whole
   *     index for each
   * @param scannedWhole the tables of which it reads every row
   */
  public record PlanTraits(
      boolean isWrite,
      boolean hasLimit,
      boolean hasOneRelation,
      boolean invitesLoops,
      Set<Table> scannedWhole) {}

  public PlanEstimate today() {
    return currentPlan.estimate();
  }

  /** The predicted time of all its calls under another plan. */
  public double milliseconds(PlanEstimate plan) {
    return milliseconds * plan.ratio();
  }

  /** The time of one call today. */
  public double callMilliseconds() {
    return milliseconds / (double) Math.max(1, statement.calls());
  }

  public Stream<Table> tables() {
    return Stream.concat(
        accesses.stream().map(TableAccess::table), writes.stream().map(Write::table));
  }

  public boolean isExpensiveToPlan() {
    return currentPlan.query().widestJoin() >= MANY_RELATIONS;
  }

  /** The same text and plan, with other totals. */
  PlannedStatement with(Statement totals, List<Write> itsWrites, double itsMilliseconds) {
    return new PlannedStatement(
        totals,
        actor,
        sql,
        guesses,
        madeUp,
        accesses,
        predicates,
        rowsFound,
        itsWrites,
        traits,
        currentPlan,
        itsMilliseconds);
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

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** Without its text and values. */
  @Override
  public String toString() {
    return "a statement of " + actor.role();
  }
}
