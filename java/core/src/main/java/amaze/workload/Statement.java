package amaze.workload;

import java.util.Optional;

/**
 * A statement of the workload, before it is planned.
 *
 * @param measured what pg_stat_statements knows of it, where it came from there
 * @param searchPath the one that a SET before it chose
 */
public record Statement(
    String text,
    String role,
    long calls,
    Optional<Measured> measured,
    Optional<String> searchPath) {
  /**
   * Totals over all calls.
   *
   * @param nested whether it ran inside a function
   */
  public record Measured(long queryId, double milliseconds, double rows, boolean nested) {}

  public Optional<Double> rowsPerCall() {
    return measured.map(totals -> totals.rows() / calls);
  }

  public boolean isNested() {
    return measured.map(Measured::nested).orElse(false);
  }
}
