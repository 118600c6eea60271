package amaze.diagnose;

import static java.util.stream.Collectors.joining;

import amaze.catalog.Column;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;

/**
 * Conditions of a scan for which the planner expects far more or far fewer rows than a sample has.
 * The shares are of the table's rows.
 */
record Misestimate(
    TableScan scan,
    List<Column> columns,
    double plannedShare,
    double countedShare,
    double countedRows) {
  static final double NOTABLE_FACTOR = 4;

  /** Equal values can lie together, so only blocks count as independent draws. */
  private static final double FEWEST_BLOCKS = 8;

  /** None where the estimate is about right, or the sample is too small to tell. */
  static Optional<Misestimate> of(TableScan scan, List<Column> columns, String condition) {
    return scan.heap()
        .plannedShare(condition)
        .flatMap(planned -> of(scan, columns, condition, planned));
  }

  static Optional<Misestimate> of(
      TableScan scan, List<Column> columns, String condition, double planned) {
    Heap heap = scan.heap();
    boolean whole = heap.sampledBlocks() >= heap.pages();
    return heap.count(condition)
        .filter(
            count ->
                count.share() >= NOTABLE_FACTOR * planned
                    ? whole || count.sampledBlocks() >= FEWEST_BLOCKS
                    : planned >= NOTABLE_FACTOR * count.share()
                        && (whole || planned * heap.sampledBlocks() >= FEWEST_BLOCKS))
        .map(count -> new Misestimate(scan, columns, planned, count.share(), count.rows()));
  }

  boolean isTooLow() {
    return plannedShare < countedShare;
  }

  String columnList() {
    return columns.stream().map(Column::sql).collect(joining(", "));
  }

  String sentence() {
    return "The planner expects %s of the rows of %s to pass its condition on %s, and on a sample %s do."
        .formatted(
            Phrases.percent(plannedShare),
            scan.heap().sql(),
            columnList(),
            Phrases.percent(countedShare));
  }
}
