package amaze.diagnose;

import amaze.plan.NodeType;
import amaze.plan.Plan;
import amaze.text.Phrases;
import java.util.Optional;

/** The statement needs so many of a table's rows that reading all of it is the best plan. */
final class ReadsMostOfTable implements Cause {
  private static final double LARGE_SHARE = 0.2;
  private static final double FEWEST_PAGES = 10;

  @Override
  public Optional<Finding> find(ExpensiveStatement statement) {
    return statement.inMainScan(
        scan ->
            need(statement, scan)
                .map(
                    need ->
                        Finding.withoutFix(
                            "reads most of the table",
                            need
                                + " "
                                + statement.blocksSentence()
                                + statement
                                    .gain()
                                    .map(
                                        gain ->
                                            " The best index that amaze has found would save only "
                                                + Phrases.percent(1 - gain.ratio())
                                                + " of its time.")
                                    .orElse(" No index will help.")
                                + " Ask for fewer rows, or keep the result in a summary table.")));
  }

  private static Optional<String> need(ExpensiveStatement statement, TableScan scan) {
    Heap heap = scan.heap();
    boolean stopsEarly =
        statement.plan().root().is(NodeType.LIMIT)
            && statement.plan().cost() < scan.node().cost() / 2;
    if (stopsEarly
        || scan.loops() > 1
        || heap.pages() < FEWEST_PAGES
        || (scan.isSequential() && !statement.touches(heap.pages()))) {
      return Optional.empty();
    }
    if (scan.node().conditions().isEmpty()) {
      // A partial index hides its conditions, and a join may keep few of the rows.
      return scan.plannedShare() < LARGE_SHARE || isCutByJoin(statement, scan)
          ? Optional.empty()
          : Optional.of("It needs all rows of " + heap.sql() + ".");
    }
    double rows = Math.max(1, scan.table().storage().liveRows());
    Optional<Double> recorded =
        statement.planned().rowsFound().map(found -> Math.min(1, found / rows));
    Optional<Double> counted =
        recorded.isPresent() || statement.hasDrawnValues()
            ? Optional.empty()
            : scan.condition().flatMap(heap::count).map(Heap.Count::share);
    String source =
        recorded.isPresent()
            ? "as recorded"
            : counted.isPresent() ? "as counted on a sample" : "as the planner estimates";
    return Optional.of(recorded.or(() -> counted).orElseGet(scan::plannedShare))
        .filter(share -> share >= LARGE_SHARE && !isCutByJoin(statement, scan))
        .map(
            share ->
                "It needs "
                    + Phrases.percent(share)
                    + " of the rows of "
                    + heap.sql()
                    + ", "
                    + source
                    + ".");
  }

  private static boolean isCutByJoin(ExpensiveStatement statement, TableScan scan) {
    return statement.plan().nodes().stream()
        .anyMatch(
            join ->
                join.isJoin()
                    && !join.joinType().isSemiOrAnti()
                    && join.rows() < LARGE_SHARE * scan.node().rows()
                    && Plan.under(join).nodes().contains(scan.node()));
  }
}
