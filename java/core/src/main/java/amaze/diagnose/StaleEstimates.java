package amaze.diagnose;

import amaze.catalog.Column;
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
import java.util.stream.Collectors;

/**
 * Tells whether stale statistics give the planner a wrong row count for a statement. Unlike a
 * diagnosis, it needs no proof that today's plan is the worse for it.
 */
public final class StaleEstimates {
  /** The planner rounds up to whole rows, so a smaller error is no sign of stale statistics. */
  private static final double FEWEST_ROWS = 10;

  private final DatabaseContext server;
  private final Deadline deadline;
  private final Map<Long, Double> written;
  private final Map<PlannedStatement, Boolean> answers = new HashMap<>();

  /** The tables are those of the statements that it will be asked about. */
  public StaleEstimates(DatabaseContext server, Collection<Table> tables, Deadline deadline) {
    this.server = server;
    this.deadline = deadline;
    this.written =
        server
            .session()
            .database()
            .query(
                Resources.sql(StaleEstimates.class, "written-since-analyze.sql"),
                Quoting.array(tables.stream().map(table -> Long.toString(table.oid())).toList()))
            .stream()
            .collect(Collectors.toMap(row -> row.integer("oid"), row -> row.number("written")));
  }

  /** Whether enough rows have been written to it since ANALYZE, or that is not known. */
  boolean mayBeStale(Table table) {
    return couldErrBy(table, FEWEST_ROWS);
  }

  /** For a statement that cannot be examined, or not in time, they are taken to. */
  public boolean mislead(PlannedStatement statement) {
    return statement.tables().anyMatch(this::mayBeStale)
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
        .filter(scan -> mayBeStale(scan.table()))
        .anyMatch(
            scan ->
                StaleStatistics.misestimates(statement, scan).anyMatch(this::comesFromWrites)
                    || statement.planned().accesses().stream()
                        .filter(access -> access.table().equals(scan.table()))
                        .flatMap(access -> access.columns(ColumnUse.Purpose.JOIN).stream())
                        .anyMatch(column -> hasSpreadOut(scan, column)));
  }

  private boolean comesFromWrites(Misestimate wrong) {
    Table table = wrong.scan().table();
    double planned = wrong.plannedShare() * table.storage().rows();
    return couldErrBy(table, Math.abs(planned - wrong.countedRows()));
  }

  /** Whether a lookup of a column's value finds far fewer rows than its statistics say. */
  private boolean hasSpreadOut(TableScan scan, Column column) {
    return server
        .distribution(scan.table(), column)
        .filter(
            known -> {
              double rows = scan.table().storage().rows() * (1 - known.nullShare());
              double planned = rows / Math.max(1, known.distinct());
              return couldErrBy(scan.table(), planned)
                  && scan.heap()
                      .agreement(column.sql())
                      .filter(chance -> Misestimate.NOTABLE_FACTOR * (1 + chance * rows) <= planned)
                      .isPresent();
            })
        .isPresent();
  }

  /** Half as many writes will do, since the error is counted on a sample. */
  private boolean couldErrBy(Table table, double rows) {
    return rows >= FEWEST_ROWS
        && written.getOrDefault(table.oid(), Double.POSITIVE_INFINITY) >= rows / 2;
  }
}
