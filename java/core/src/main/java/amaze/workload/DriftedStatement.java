package amaze.workload;

import amaze.plan.Plan;
import amaze.spi.AmazeException;
import java.util.List;
import java.util.Optional;

/** A statement as it might be written next week. It is planned, and never run. */
public final class DriftedStatement {
  private final DatabaseContext server;
  private final PlannedStatement original;
  private final Plan plan;
  private final PlannedStatement statement;

  private DriftedStatement(DatabaseContext server, PlannedStatement original, String sql) {
    this.server = server;
    this.original = original;
    plan = server.planner().plan(original.actor(), sql);
    statement =
        original.rewritten(
            sql, plan, server, original.writes(), effort -> effort * original.pace());
  }

  /** None where it has no plan, or one that shows that it finds nothing. */
  public static Optional<DriftedStatement> of(
      DatabaseContext server, PlannedStatement original, String sql) {
    try {
      return Optional.of(new DriftedStatement(server, original, sql))
          .filter(variant -> !variant.statement.accesses().isEmpty());
    } catch (AmazeException failure) {
      failure.throwIfFatal();
      return Optional.empty();
    }
  }

  public PlannedStatement original() {
    return original;
  }

  /** In the original's place: it writes the same, and takes as long for its effort. */
  public PlannedStatement instead() {
    return statement;
  }

  /** Beside the original, which goes on doing the writing. */
  public PlannedStatement beside(double milliseconds) {
    return original.rewritten(statement.sql(), plan, server, List.of(), any -> milliseconds);
  }

  /** Whether its scans give more rows than the original's. */
  public boolean findsMore() {
    return scanned(statement) > scanned(original);
  }

  private static double scanned(PlannedStatement planned) {
    return planned.today().features().nodes().stream()
        .filter(node -> !node.source().table().isEmpty())
        .mapToDouble(node -> (double) node.plannedRows() * node.runs())
        .sum();
  }
}
