package amaze.diagnose;

import amaze.plan.Clause;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;

/** A sequential scan reads far more pages than the table's live rows would fill. */
final class BloatedTable implements Cause {
  private static final double NOTABLE_FACTOR = 2.5;
  private static final double FEWEST_PAGES = 100;

  /** For a scan that keeps so few rows, an index does more than a smaller table would. */
  private static final double SELECTIVE_SHARE = 0.02;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement.inMainScan(
        scan -> {
          Heap heap = scan.heap();
          if (!scan.isSequential()
              || heap.pages() < FEWEST_PAGES
              || !statement.touches(heap.pages())
              || (scan.node().has(Clause.FILTER)
                  && scan.plannedShare() < SELECTIVE_SHARE
                  && statement.indexesLeave(0.5))) {
            return Optional.empty();
          }
          return heap.neededPages(scan.table())
              .filter(needed -> heap.pages() >= NOTABLE_FACTOR * needed)
              .map(needed -> finding(statement, heap, needed));
        });
  }

  private static Finding finding(ExpensiveStatement statement, Heap heap, double needed) {
    String evidence =
        "It reads all %s pages of %s, whose live rows would fill about %s, as counted on a sample. %s "
            .formatted(
                Phrases.rounded(heap.pages()),
                heap.sql(),
                Phrases.rounded(needed),
                statement.blocksSentence());
    return heap.endsInEmptyPages()
        ? new Finding(
            "bloated table",
            evidence + "The table ends in pages without a live row, which VACUUM gives back.",
            List.of("VACUUM " + heap.sql() + ";"))
        : Finding.withoutFix(
            "bloated table",
            evidence
                + "Only a rewrite gives the pages back: use pg_repack, or VACUUM FULL at a time when nobody needs to read or write the table.");
  }
}
