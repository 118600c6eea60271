package amaze.workload;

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

  public boolean isNested() {
    return measured.map(Measured::nested).orElse(false);
  }
}
