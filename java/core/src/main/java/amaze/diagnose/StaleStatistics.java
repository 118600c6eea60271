package amaze.diagnose;

import amaze.catalog.Column;
import amaze.catalog.ColumnStatistics;
import amaze.diagnose.TableScan.ColumnTest;
import amaze.sql.Quoting;
import amaze.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A column's statistics no longer describe its rows, and the planner errs because of that. The age
 * of the statistics decides nothing: one UPDATE can outdate them in a second.
 */
final class StaleStatistics implements Cause {
  static final String NAME = "stale statistics";

  /** ANALYZE has the share of a value or a range right to within this share of the rows. */
  private static final double RESOLUTION = 0.02;

  /**
   * A smaller error counts if it is this many times the estimate, and the writes can explain it.
   */
  private static final double GROSS_FACTOR = 100;

  private static final int COMMON_VALUES = 4;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    PlanMistakes mistakes = new PlanMistakes(statement);
    for (TableScan scan : statement.scans()) {
      Optional<String> mistake =
          mistakes
              .passesOverIndex(scan, test -> misestimate(statement, scan, test))
              .or(
                  () ->
                      mistakes.loopsTooOften(
                          scan,
                          () ->
                              scan.tests().stream()
                                  .flatMap(
                                      test -> misestimate(statement, scan, test, true).stream())
                                  .findFirst()));
      if (mistake.isPresent()) {
        return Optional.of(
            new Finding(NAME, mistake.get() + caveats(statement, scan), List.of(analyze(scan))));
      }
    }
    return Optional.empty();
  }

  static String analyze(TableScan scan) {
    return "ANALYZE " + scan.heap().sql() + ";";
  }

  static String caveats(ExpensiveStatement statement, TableScan scan) {
    double modified = scan.heap().rowsModifiedSinceAnalyze();
    return (modified > 0
            ? " " + Phrases.rounded(modified) + " rows have been written since the last ANALYZE."
            : "")
        + (statement.hasDrawnValues()
            ? " The real values are not recorded: this assumes one whose share has changed."
            : "");
  }

  /** The tests of a scan for which the planner expects far more or far fewer rows. */
  static Stream<Misestimate> misestimates(ExpensiveStatement statement, TableScan scan) {
    return scan.tests().stream()
        .flatMap(
            test ->
                Stream.of(false, true)
                    .flatMap(tooLow -> misestimate(statement, scan, test, tooLow).stream()));
  }

  /** What would hurt: too few rows for a test that an index answers, and too many for any other. */
  static Optional<Misestimate> misestimate(
      ExpensiveStatement statement, TableScan scan, ColumnTest test) {
    return misestimate(statement, scan, test, test.indexed());
  }

  private static Optional<Misestimate> misestimate(
      ExpensiveStatement statement, TableScan scan, ColumnTest test, boolean tooLow) {
    if (scan.heap().isCoarse(test.column())) {
      return Optional.empty();
    }
    List<Supplier<Optional<Misestimate>>> tries = new ArrayList<>();
    List<Column> column = List.of(test.column());
    tries.add(() -> Misestimate.of(scan, column, test.sql()));
    if (statement.hasDrawnValues() && !test.column().type().contains(".")) {
      statement
          .server()
          .distribution(scan.table(), test.column())
          .ifPresent(known -> tries.addAll(ofOtherValues(scan, test, known, tooLow)));
    }
    return tries.stream()
        .flatMap(each -> each.get().stream())
        .filter(wrong -> wrong.isTooLow() == tooLow && wouldBeCorrected(wrong))
        .findFirst();
  }

  /**
   * Values are drawn from the very statistics that are in doubt. So the calls may ask for another
   * common value, for a value that is new, or for a range past the last known value.
   */
  private static List<Supplier<Optional<Misestimate>>> ofOtherValues(
      TableScan scan, ColumnTest test, ColumnStatistics known, boolean tooLow) {
    String name = test.column().sql();
    List<Column> column = List.of(test.column());
    List<String> common = known.common().stream().map(ColumnStatistics.Frequency::value).toList();
    List<Supplier<Optional<Misestimate>>> tries = new ArrayList<>();
    if (test.equality() && tooLow) {
      String newValue =
          "%1$s = (SELECT %1$s FROM %2$s WHERE %1$s <> ALL (%3$s) GROUP BY 1 ORDER BY count(*) DESC LIMIT 1)"
              .formatted(name, scan.heap().sample(), Quoting.literal(Quoting.array(common)));
      double expected =
          Math.max(known.shareOfRareValue(), 1 / Math.max(1, scan.table().storage().rows()));
      tries.add(() -> Misestimate.of(scan, column, newValue, expected));
    } else if (test.equality()) {
      known.common().stream()
          .limit(COMMON_VALUES)
          .forEach(
              value ->
                  tries.add(
                      () ->
                          Misestimate.of(
                              scan,
                              column,
                              name + " = " + Quoting.literal(value.value()),
                              value.share())));
    } else if (tooLow) {
      known
          .quantile(1)
          .ifPresent(
              last ->
                  tries.add(
                      () -> Misestimate.of(scan, column, name + " > " + Quoting.literal(last))));
    }
    return tries;
  }

  private static boolean wouldBeCorrected(Misestimate wrong) {
    return Math.abs(wrong.plannedShare() - wrong.countedShare()) >= RESOLUTION
        || (wrong.countedShare() >= GROSS_FACTOR * wrong.plannedShare()
            && wrong.countedShare() >= RESOLUTION / 10
            && wrong.scan().heap().rowsModifiedSinceAnalyze() >= wrong.countedRows() / 2);
  }
}
