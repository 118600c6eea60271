package amaze.family;

import amaze.catalog.Bytes;
import amaze.index.Index;
import amaze.whatif.size.IndexSize;
import java.util.Collection;

/**
 * An index that is built in the place of a planned one: on a tenant's table, on a partition, or as
 * it was planned.
 *
 * @param part of the saving of its tenant's copies of the planned index
 * @param writes of the planned index's writes, those that reach it
 * @param sameHazards whether its table has the constraints of the planned one
 * @param sentence what its reason starts with
 */
public record IndexCopy(
    Index planned,
    Index index,
    IndexSize size,
    double part,
    double writes,
    boolean sameHazards,
    String sentence) {
  static IndexCopy itself(Index index, IndexSize size) {
    return new IndexCopy(index, index, size, 1, 1, true, "");
  }

  public boolean isOnPartition() {
    return planned.table().storage().partitioned() && !index.table().storage().partitioned();
  }

  static IndexSize size(Collection<IndexCopy> copies) {
    return new IndexSize(
        copies.stream().map(copy -> copy.size.expected()).reduce(Bytes.ZERO, Bytes::plus),
        copies.stream().map(copy -> copy.size.atMost()).reduce(Bytes.ZERO, Bytes::plus));
  }
}
