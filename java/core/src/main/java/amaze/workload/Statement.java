package amaze.workload;

import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanRelations;
import java.util.List;
import java.util.Optional;

/**
 * A statement of the workload, before it is planned.
 *
 * @param measured what pg_stat_statements or a log knows of it, where it came from there
 * @param searchPath the one that a SET before it chose
 * @param examples real calls of it
 */
public record Statement(
    String text,
    String role,
    long calls,
    Optional<Measured> measured,
    Optional<String> searchPath,
    List<Call> examples) {
  /**
   * Totals over all calls. A log tells only the time.
   *
   * @param blocks the pages that it has touched, in memory or not
   * @param variation the standard deviation of its calls' times, divided by their mean
   * @param nested whether it ran inside a function
   */
  public record Measured(
      Optional<Long> queryId,
      double milliseconds,
      Optional<Double> rows,
      Optional<Double> blocks,
      Optional<Double> variation,
      boolean nested) {}

  public Optional<Long> queryId() {
    return measured.flatMap(Measured::queryId);
  }

  Statement with(List<Call> others) {
    return new Statement(text, role, calls, measured, searchPath, others);
  }

  /** For one whose blocks are read on other servers. */
  Statement withoutBlocks() {
    return new Statement(
        text,
        role,
        calls,
        measured.map(
            all ->
                new Measured(
                    all.queryId(),
                    all.milliseconds(),
                    all.rows(),
                    Optional.empty(),
                    all.variation(),
                    all.nested())),
        searchPath,
        examples);
  }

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
    double factor = (double) callsOf(ofCalls) / (double) calls;
    return portion(itsText, new StatementTotals(ofCalls, ofTime, factor, factor));
  }

  /** The same with a share of each total. */
  Statement portion(String itsText, StatementTotals shares) {
    return new Statement(
        itsText,
        role,
        callsOf(shares.calls()),
        measured.map(
            whole ->
                new Measured(
                    whole.queryId(),
                    whole.milliseconds() * shares.milliseconds(),
                    whole.rows().map(rows -> rows * shares.rows()),
                    whole.blocks().map(blocks -> blocks * shares.blocks()),
                    whole.variation(),
                    whole.nested())),
        searchPath,
        itsText.equals(text) ? examples : List.of());
  }

  /** As it stands for the calls of several entries, so that it has no identifier. */
  Statement forOthers(String itsText, double ofTime) {
    return new Statement(
        itsText,
        role,
        calls,
        measured.map(
            one ->
                new Measured(
                    Optional.empty(),
                    one.milliseconds() * ofTime,
                    one.rows(),
                    one.blocks(),
                    one.variation(),
                    one.nested())),
        searchPath,
        examples);
  }

  private long callsOf(double share) {
    return Math.max(1, Math.round(share * (double) calls));
  }

  public boolean isForeignKeyCheck() {
    return StatementText.isForeignKeyCheck(text);
  }

  public boolean isNested() {
    return measured.map(Measured::nested).orElse(false);
  }
}
