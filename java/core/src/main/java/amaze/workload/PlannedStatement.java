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
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement, or one class of its calls, with what its plan of today shows. Each is its own
 * identity.
 *
 * @param statement with the totals of that class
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
    Evidence evidence,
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

  /** What the classes of one statement in one schema have in common. */
  public Object origin() {
    return List.of(
        statement.text(),
        statement.role(),
        statement.queryId(),
        statement.isNested(),
        statement.measured().isPresent(),
        actor.searchPath());
  }

  /** How many statements these are classes of. */
  public static long count(Collection<PlannedStatement> classes) {
    return classes.stream().map(PlannedStatement::origin).distinct().count();
  }

  /** Whether a value in its plan is real, and the same in all known calls. */
  public boolean isConstant(String value) {
    return !madeUp.contains(value) && !evidence.varying().contains(value);
  }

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
    return copy(totals, actor, sql, itsWrites, currentPlan, itsMilliseconds);
  }

  /** With a better prediction of today's plan, which changes its time unless that was measured. */
  public PlannedStatement with(CurrentPlan better) {
    double factor =
        statement.measured().isPresent()
            ? 1
            : better.estimate().callMilliseconds() / today().callMilliseconds();
    return copy(statement, actor, sql, writes, better, milliseconds * factor);
  }

  /** To be planned as this call from now on, with this time for all of its calls. */
  public PlannedStatement as(ReplayedCall call, double itsMilliseconds) {
    return copy(statement, call.actor(), call.sql(), writes, currentPlan, itsMilliseconds);
  }

  private PlannedStatement copy(
      Statement totals,
      ExecutionRole itsActor,
      String itsSql,
      List<Write> itsWrites,
      CurrentPlan itsPlan,
      double itsMilliseconds) {
    return new PlannedStatement(
        totals,
        itsActor,
        itsSql,
        guesses,
        madeUp,
        evidence,
        accesses,
        predicates,
        rowsFound,
        itsWrites,
        traits,
        itsPlan,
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
