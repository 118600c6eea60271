package amaze.cost;

import amaze.plan.Comparison;
import java.util.Optional;

/**
 * Where the calls touch far fewer blocks than today's plan would scan, they have a better plan, and
 * the values that amaze assumed are wrong. An index can then save no more than the blocks that they
 * do touch.
 */
record RecordedBlocks() implements TimeRule {
  /** About those of a few lookups. */
  private static final double FEW_BLOCKS = 10;

  @Override
  public double ratio(double priced, Comparison plans) {
    QueryProfile query = plans.today().query();
    Optional<Double> recorded = query.observation().blocks();
    double tables =
        query.tables().stream().mapToDouble(table -> (double) table.storage().pages()).sum();
    double scanned = Math.min(tables, plans.today().work().count(Operation.SEQUENTIAL_PAGE));
    if (recorded.isEmpty()
        || query.observation().ofTheseValues()
        || scanned <= 2 * recorded.get() + FEW_BLOCKS) {
      return priced;
    }
    return Math.max(
        priced,
        Math.min(1, (plans.other().work().blocks() + FEW_BLOCKS) / (recorded.get() + FEW_BLOCKS)));
  }
}
