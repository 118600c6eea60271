package amaze.workload;

import amaze.spi.AmazeException;
import java.util.List;
import java.util.Optional;

/** A statement as it might be written next week. It is planned, and never run. */
public final class DriftedStatement {
  private final PlannedStatement original;
  private final PlannedStatement statement;

  private DriftedStatement(DatabaseContext server, PlannedStatement original, String sql) {
    this.original = original;
    Statement was = original.statement();
    Statement unmeasured =
        new Statement(
            was.text(),
            was.role(),
            was.calls(),
            Optional.empty(),
            was.searchPath(),
            was.examples());
    ParameterBinder.Instance instance =
        new ParameterBinder.Instance(
            sql,
            server.planner().plan(original.actor(), sql),
            original.guesses(),
            original.madeUp(),
            original.evidence().withoutBlocks(),
            1);
    PlannedStatement planned =
        StatementAnalyzer.analyze(
            server,
            unmeasured,
            original.actor(),
            instance,
            original.writes(),
            original.traits().isWrite());
    double growth = planned.today().callMilliseconds() / original.today().callMilliseconds();
    statement = planned.with(unmeasured, original.writes(), original.milliseconds() * growth);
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

  /** In the original's place: it writes the same, and its time follows the prediction. */
  public PlannedStatement instead() {
    return statement;
  }

  /** Beside the original, which goes on doing the writing. */
  public PlannedStatement beside(double milliseconds) {
    return statement.with(statement.statement(), List.of(), milliseconds);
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
