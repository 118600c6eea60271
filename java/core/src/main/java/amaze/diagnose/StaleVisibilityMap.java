package amaze.diagnose;

import amaze.cost.PlannerCosts;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.text.Phrases;
import java.util.List;
import java.util.Optional;

/**
 * An index holds all that a scan needs, but few of the table's pages are marked all-visible. So an
 * index-only scan visits the table after all, or the planner does not choose one.
 */
final class StaleVisibilityMap implements Cause {
  private static final double NOTABLE_FACTOR = 3;

  /** About those on the way down a B-tree, and one of the map. */
  private static final double LOOKUP_BLOCKS = 5;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement.inMainScan(
        scan ->
            (scan.node().is(NodeType.INDEX_ONLY_SCAN)
                    ? visitsTable(statement, scan)
                    : isNotChosen(statement, scan))
                .map(
                    evidence ->
                        new Finding(
                            "visibility map",
                            evidence + " " + statement.blocksSentence(),
                            List.of("VACUUM " + scan.heap().sql() + ";"))));
  }

  /**
   * The catalog's count of visible pages is as old as the last VACUUM, so the writes since then
   * count too.
   */
  private static Optional<String> visitsTable(ExpensiveStatement statement, TableScan scan) {
    Heap heap = scan.heap();
    double written = heap.deadRows() + heap.rowsInsertedSinceVacuum();
    if (heap.visibleShare() >= 0.5 && heap.deadRows() < heap.pages() / 2) {
      return Optional.empty();
    }
    return scan.index()
        .flatMap(heap::index)
        .filter(file -> statement.blocks() >= NOTABLE_FACTOR * indexBlocks(statement, scan, file))
        .map(
            file ->
                "Its index-only scan of %s needs about %s blocks of the index, but must visit the table for each row on a page that is not marked all-visible. %s of the pages were so marked at the last count, and %s rows have been written since the last VACUUM."
                    .formatted(
                        file.sql(),
                        Phrases.rounded(indexBlocks(statement, scan, file)),
                        Phrases.percent(heap.visibleShare()),
                        Phrases.rounded(written)));
  }

  private static Optional<String> isNotChosen(ExpensiveStatement statement, TableScan scan) {
    Heap heap = scan.heap();
    if (heap.visibleShare() >= 0.5 || scan.table().indexes().isEmpty()) {
      return Optional.empty();
    }
    return statement.planWithout("enable_seqscan", "enable_bitmapscan").stream()
        .flatMap(plan -> plan.nodes().stream())
        .filter(
            node ->
                node.is(NodeType.INDEX_ONLY_SCAN)
                    && node.alias().equals(scan.node().alias())
                    && !node.has(Clause.FILTER))
        .flatMap(node -> node.index().flatMap(heap::index).stream())
        .filter(
            file ->
                statement.blocks() >= NOTABLE_FACTOR * indexBlocks(statement, scan, file)
                    && wouldWin(statement, scan, file))
        .findFirst()
        .map(
            file ->
                "An index-only scan of %s would need about %s blocks, but the planner does not choose it, because %s of the pages of %s are marked all-visible."
                    .formatted(
                        file.sql(),
                        Phrases.rounded(indexBlocks(statement, scan, file)),
                        Phrases.percent(heap.visibleShare()),
                        heap.sql()));
  }

  /** By the planner's cost of an index-only scan that never visits the table. */
  private static boolean wouldWin(
      ExpensiveStatement statement, TableScan scan, Heap.IndexFile file) {
    PlannerCosts costs = statement.server().costModel().costs();
    return file.pages() * statement.shareOfIndex(scan, file.name()) * costs.randomPage()
            + scan.node().rows() * (costs.indexEntry() + costs.row() + costs.operator())
        < scan.node().cost();
  }

  private static double indexBlocks(
      ExpensiveStatement statement, TableScan scan, Heap.IndexFile file) {
    double share =
        scan.node().has(Clause.FILTER) && scan.node().is(NodeType.INDEX_ONLY_SCAN)
            ? 1
            : statement.shareOfIndex(scan, file.name());
    return scan.loops() * (LOOKUP_BLOCKS + file.pages() * share);
  }
}
