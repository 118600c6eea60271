package amaze.diagnose;

import amaze.text.Phrases;
import amaze.workload.PlannedStatement;
import amaze.workload.Write;
import java.util.Comparator;
import java.util.Optional;

/**
 * Most blocks of a call go to writing its rows and their index entries, and not to finding them.
 */
final class WritesManyRows implements Cause {
  private static final double FEWEST_ROWS = 100;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    PlannedStatement planned = statement.planned();
    double scanned =
        statement.scans().stream()
            .filter(TableScan::isSequential)
            .mapToDouble(scan -> scan.heap().pages() * scan.loops())
            .sum();
    double calls = (double) planned.statement().calls();
    return planned.writes().stream()
        .max(Comparator.comparingDouble(Write::rows))
        .filter(
            write ->
                write.rows() / calls >= Math.max(FEWEST_ROWS, scanned)
                    && statement.recordedBlocks().isPresent()
                    && statement.touches(write.rows() / calls))
        .map(
            write ->
                Finding.withoutFix(
                    "writes many rows",
                    "It writes about %s rows a call to %s, which has %s. %s Write fewer rows%s."
                        .formatted(
                            Phrases.rounded(write.rows() / calls),
                            write.table().sql(),
                            Phrases.indexes(write.table().indexes().size()),
                            statement.blocksSentence(),
                            write.table().indexes().size() > 1
                                ? ", or drop the indexes that amaze_unused() lists"
                                : "")));
  }
}
