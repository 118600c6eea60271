package amaze.workload;

import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import java.util.Optional;

/**
 * A statement of the workload, before it is planned.
 *
 * @param measured what pg_stat_statements or a log knows of it, where it came from there
 * @param searchPath the one that a SET before it chose
 * @param example the same statement with the real values of one of its calls
 */
public record Statement(
    String text,
    String role,
    long calls,
    Optional<Measured> measured,
    Optional<String> searchPath,
    Optional<String> example) {
  /**
   * Totals over all calls. A log tells only the time.
   *
   * @param blocks the pages that it has touched, in memory or not
   * @param nested whether it ran inside a function
   */
  public record Measured(
      Optional<Long> queryId,
      double milliseconds,
      Optional<Double> rows,
      Optional<Double> blocks,
      boolean nested) {}

  public Optional<Double> rowsPerCall() {
    return measured.flatMap(Measured::rows).map(rows -> rows / calls);
  }

  public Optional<Double> blocksPerCall() {
    return measured.flatMap(Measured::blocks).map(blocks -> blocks / calls);
  }

  /**
   * The rows of a call, where they are all that the conditions on the plan's one table let through.
   */
  Optional<Double> rowsFound(Plan plan, PlanRelations scans) {
    return rowsPerCall()
        .filter(
            any ->
                scans.tables().size() == 1
                    && (plan.revealsSelectivity() || exhaustsLimit(plan, scans)));
  }

  /**
   * Whether its calls read a whole table, where a LIMIT would have stopped them had there been the
   * rows.
   */
  boolean exhaustsLimit(Plan plan, PlanRelations scans) {
    return plan.root().is(NodeType.LIMIT)
        && plan.nodes().size() == 2
        && scans.tables().size() == 1
        && blocksPerCall().orElse(0.0)
            >= 0.9 * (double) scans.all().get(0).table().storage().pages();
  }

  /** Some of its calls, with this share of its time. There is at least one. */
  Statement portion(String itsText, double ofCalls, double ofTime) {
    long some = Math.max(1, Math.round(ofCalls * (double) calls));
    double factor = (double) some / (double) calls;
    return new Statement(
        itsText,
        role,
        some,
        measured.map(
            whole ->
                new Measured(
                    whole.queryId(),
                    whole.milliseconds() * ofTime,
                    whole.rows().map(rows -> rows * factor),
                    whole.blocks().map(blocks -> blocks * factor),
                    whole.nested())),
        searchPath,
        example.filter(any -> itsText.equals(text)));
  }

  public boolean isForeignKeyCheck() {
    return StatementText.isForeignKeyCheck(text);
  }

  public boolean isNested() {
    return measured.map(Measured::nested).orElse(false);
  }
}
