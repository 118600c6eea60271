package amaze.diagnose;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.diagnose.TableScan.ColumnTest;
import java.util.List;
import java.util.Optional;

/**
 * The planner takes equalities on several columns for independent, expects too few rows, and joins
 * in a loop.
 */
final class CorrelatedColumns implements Cause {
  /** The most that CREATE STATISTICS takes. */
  private static final int MOST_COLUMNS = 8;

  private static final double NOTABLE_DEPENDENCE = 4;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    for (TableScan scan : statement.scans()) {
      List<ColumnTest> tests =
          scan.tests().stream()
              .filter(test -> test.equality() && test.column().sortable())
              .limit(MOST_COLUMNS)
              .toList();
      List<Column> columns = tests.stream().map(ColumnTest::column).toList();
      if (columns.size() < 2 || scan.heap().hasExtendedStatistics(columns)) {
        continue;
      }
      Optional<String> mistake =
          new PlanMistakes(statement)
              .loopsTooOften(
                  scan,
                  () ->
                      statement.hasDrawnValues()
                          ? ofUsualValues(scan, columns)
                          : ofTheseValues(scan, tests, columns));
      if (mistake.isPresent()) {
        return Optional.of(
            new Finding(
                "correlated columns",
                "The values of these columns go together, and the planner takes them for independent. "
                    + mistake.get(),
                List.of(create(scan, columns), StaleStatistics.analyze(scan))));
      }
    }
    return Optional.empty();
  }

  /** Only if the error is in the combination, and not in the estimate of each column. */
  private static Optional<Misestimate> ofTheseValues(
      TableScan scan, List<ColumnTest> tests, List<Column> columns) {
    return Misestimate.of(scan, columns, ColumnTest.together(tests))
        .filter(
            wrong ->
                wrong.countedShare()
                    >= NOTABLE_DEPENDENCE
                        * tests.stream()
                            .mapToDouble(
                                test ->
                                    scan.heap()
                                        .count(test.sql())
                                        .map(Heap.Count::share)
                                        .orElse(1.0))
                            .reduce(1, (product, share) -> product * share));
  }

  /**
   * Values that are drawn for each column do not go together. A call is taken to ask for those of
   * some row.
   */
  private static Optional<Misestimate> ofUsualValues(TableScan scan, List<Column> columns) {
    Heap heap = scan.heap();
    double independent =
        columns.stream()
            .mapToDouble(column -> heap.agreement(column.sql()).orElse(1.0))
            .reduce(1, (product, share) -> product * share);
    double rows = heap.liveRows().orElse(1.0);
    double planned = Math.max(independent, 1 / Math.max(1, rows));
    return heap.agreement(columns.stream().map(Column::sql).collect(joining(", ")))
        .filter(together -> together >= NOTABLE_DEPENDENCE * planned)
        .map(together -> new Misestimate(scan, columns, planned, together, together * rows));
  }

  private static String create(TableScan scan, List<Column> columns) {
    String on =
        columns.stream().map(Column::sql).collect(joining(", ")) + " FROM " + scan.heap().sql();
    return "CREATE STATISTICS IF NOT EXISTS %s.amaze_statistics_%08x ON %s;"
        .formatted(scan.heap().quotedSchema(), on.hashCode(), on);
  }
}
