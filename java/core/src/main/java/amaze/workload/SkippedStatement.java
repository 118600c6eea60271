package amaze.workload;

/**
 * A statement that amaze gives no advice for.
 *
 * @param counts whether its time is part of the workload's
 */
public record SkippedStatement(Statement statement, String reason, boolean counts) {
  public double milliseconds() {
    return counts ? statement.measured().map(Statement.Measured::milliseconds).orElse(0.0) : 0;
  }
}
