package amaze.diagnose;

import amaze.catalog.Table;
import amaze.plan.ColumnUse;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.sql.Quoting;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import amaze.workload.PlannedStatement;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells whether stale statistics give the planner a wrong row count for a statement. Unlike a
 * diagnosis, it needs no proof that today's plan is the worse for it.
 */
public final class StaleEstimates {
  private final DatabaseContext server;
  private final Deadline deadline;
  private final Set<Long> unchanged;
  private final Map<PlannedStatement, Boolean> answers = new HashMap<>();

  /** The tables are those of the statements that it will be asked about. */
  public StaleEstimates(DatabaseContext server, Collection<Table> tables, Deadline deadline) {
    this.server = server;
    this.deadline = deadline;
    this.unchanged = unchanged(server, tables);
  }

  /** The OIDs of those to which nothing has been written since ANALYZE. */
  static Set<Long> unchanged(DatabaseContext server, Collection<Table> tables) {
    return server
        .session()
        .database()
        .query(
            Resources.sql(StaleEstimates.class, "unchanged.sql"),
            Quoting.array(tables.stream().map(table -> Long.toString(table.oid())).toList()))
        .stream()
        .map(row -> row.integer("oid"))
        .collect(Collectors.toSet());
  }

  /** For a statement that cannot be examined, or not in time, they are taken to. */
  public boolean mislead(PlannedStatement statement) {
    return statement.tables().anyMatch(table -> !unchanged.contains(table.oid()))
        && answers.computeIfAbsent(statement, any -> deadline.passed() || examine(statement));
  }

  private boolean examine(PlannedStatement planned) {
    return AmazeException.attempt(
            () -> ExpensiveStatement.of(server, planned, Optional.empty()).map(this::hasWrongCount))
        .flatMap(answer -> answer)
        .orElse(true);
  }

  private boolean hasWrongCount(ExpensiveStatement statement) {
    return statement.scans().stream()
        .filter(scan -> !unchanged.contains(scan.table().oid()))
        .anyMatch(
            scan ->
                StaleStatistics.isMisestimated(statement, scan)
                    || statement.planned().accesses().stream()
                        .filter(access -> access.table().equals(scan.table()))
                        .flatMap(access -> access.columns(ColumnUse.Purpose.JOIN).stream())
                        .anyMatch(column -> StaleStatistics.hasSpreadOut(server, scan, column)));
  }
}
