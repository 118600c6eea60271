package amaze.search;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The limit on one table's write overhead, for the items of a {@link PlanCostMatrix}. */
final class TableWriteLimit {
  static final TableWriteLimit NONE = new TableWriteLimit(new BitSet(), any -> true);

  private final BitSet items;
  private final Predicate<BitSet> allows;
  private final Map<BitSet, Boolean> answers = new HashMap<>();

  /**
   * @param items those on the table
   * @param allows judges some of them as a whole: one that ends heap-only updates makes the others
   *     cost more
   */
  TableWriteLimit(BitSet items, Predicate<BitSet> allows) {
    this.items = items;
    this.allows = allows;
  }

  boolean isSet() {
    return !items.isEmpty();
  }

  /** A configuration's items on the table if they exceed the limit, and else none. */
  int[] excess(BitSet configuration) {
    if (!items.intersects(configuration)) {
      return new int[0];
    }
    BitSet own = (BitSet) items.clone();
    own.and(configuration);
    return answers.computeIfAbsent(own, allows::test) ? new int[0] : own.stream().toArray();
  }
}
