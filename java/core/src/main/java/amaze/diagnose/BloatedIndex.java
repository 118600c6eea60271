package amaze.diagnose;

import amaze.catalog.Table;
import amaze.index.CreateIndex;
import amaze.plan.Clause;
import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.plan.PlanNode;
import amaze.text.Phrases;
import amaze.whatif.size.SizeModel;
import java.util.List;
import java.util.Optional;

/**
 * A scan spends most of its blocks in a B-tree that is several times as large as a new one would
 * be.
 */
record BloatedIndex(SizeModel sizes) implements Cause {
  private static final double NOTABLE_FACTOR = 3;

  /** Fewer are just the way down the tree, which a rebuild hardly shortens. */
  private static final double FEWEST_PAGES_READ = 20;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    if (statement.recordedBlocks().filter(blocks -> blocks < FEWEST_PAGES_READ).isPresent()) {
      return Optional.empty();
    }
    return statement.inMainScan(
        scan -> scan.isSequential() ? passedOver(statement, scan) : inUse(statement, scan));
  }

  private Optional<Finding> inUse(ExpensiveStatement statement, TableScan scan) {
    return scan.index()
        .flatMap(scan.heap()::index)
        .filter(file -> readsMostlyIndex(statement, scan, file))
        .flatMap(
            file ->
                rebuiltPages(statement, scan, file)
                    .map(needed -> finding(statement, "It reads", file, needed)));
  }

  /** The planner would take the index if it had only the pages that it needs. */
  private Optional<Finding> passedOver(ExpensiveStatement statement, TableScan scan) {
    if (scan.table().indexes().isEmpty() || !statement.touches(scan.heap().pages())) {
      return Optional.empty();
    }
    return statement.planWithout("enable_seqscan", "enable_bitmapscan").stream()
        .flatMap(
            plan ->
                plan.nodes().stream()
                    .filter(node -> node.is(NodeType.INDEX_ONLY_SCAN))
                    .filter(node -> node.alias().equals(scan.node().alias()))
                    .flatMap(node -> passedOver(statement, scan, plan, node).stream()))
        .findFirst();
  }

  private Optional<Finding> passedOver(
      ExpensiveStatement statement, TableScan scan, Plan plan, PlanNode node) {
    // The index may also spare a sort, and a LIMIT then spares the same share of scan and cost.
    double read = Math.min(1, plan.cost() / node.cost());
    double excess =
        Math.min(node.cost() - scan.node().cost(), (plan.cost() - statement.plan().cost()) / read);
    double randomPage = statement.server().costModel().costs().randomPage();
    return node.index()
        .flatMap(scan.heap()::index)
        .flatMap(
            file -> {
              double pageCost = statement.shareOfIndex(scan, file.name()) * randomPage;
              return Optional.of(file)
                  .filter(any -> pageCost * file.pages() > excess)
                  .flatMap(any -> rebuiltPages(statement, scan, file))
                  .filter(needed -> pageCost * (file.pages() - needed) > excess)
                  .map(needed -> finding(statement, "The planner passes over", file, needed));
            });
  }

  private static Finding finding(
      ExpensiveStatement statement, String use, Heap.IndexFile file, double needed) {
    return new Finding(
        "bloated index",
        "%s the index %s, which has %s pages where a new one is predicted to have %s.%s"
            .formatted(
                use,
                file.sql(),
                Phrases.rounded(file.pages()),
                Phrases.rounded(needed),
                statement.recordedBlocks().map(any -> " " + statement.blocksSentence()).orElse("")),
        List.of("REINDEX INDEX CONCURRENTLY " + file.sql() + ";"));
  }

  /**
   * Either the range is long, or the calls touch far more blocks than their rows explain, as at the
   * head of a queue.
   */
  private static boolean readsMostlyIndex(
      ExpensiveStatement statement, TableScan scan, Heap.IndexFile file) {
    boolean alone =
        statement.plan().nodes().stream().filter(PlanNode::scansTable).count() == 1
            && !statement.planned().traits().isWrite();
    if (alone
        && statement.recordedBlocks().isPresent()
        && scan.node().is(NodeType.INDEX_ONLY_SCAN)
        && scan.heap().visibleShare() >= 0.5) {
      return true;
    }
    // A LIMIT spares the same share of the scan as of its cost.
    double read = Math.min(1, statement.plan().cost() / scan.node().cost());
    double pages = read * file.pages() * statement.shareOfIndex(scan, file.name());
    double rows = statement.planned().rowsFound().orElse(read * scan.node().rows());
    return (pages >= FEWEST_PAGES_READ && pages * scan.loops() >= statement.blocks() / 3)
        || (alone
            && !scan.node().has(Clause.FILTER)
            && scan.heap().deadRows() > 0
            && statement.recordedBlocks().orElse(0.0)
                >= NOTABLE_FACTOR * (rows + FEWEST_PAGES_READ));
  }

  /**
   * Only if it has far more. None for a partition's index, and for one whose storage parameters may
   * want it large.
   */
  private Optional<Double> rebuiltPages(
      ExpensiveStatement statement, TableScan scan, Heap.IndexFile file) {
    Table table = scan.table();
    return Optional.ofNullable(table.indexes().get(file.name()))
        .filter(any -> file.rebuildable() && file.pages() >= FEWEST_PAGES_READ)
        .map(definition -> CreateIndex.parse(definition, any -> table))
        .filter(
            built ->
                built.index().isBtree()
                    && (built.storage().isBlank() || built.fillFactor().orElse(0) >= 70))
        .map(
            built ->
                (double) sizes.size(built.index()).expected().value()
                    / statement.server().session().blockSize())
        .filter(needed -> file.pages() >= NOTABLE_FACTOR * needed);
  }
}
