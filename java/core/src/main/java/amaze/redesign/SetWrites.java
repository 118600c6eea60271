package amaze.redesign;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.whatif.writes.MaintenanceCost;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What a table's writes cost under some indexes, against those of today. */
record SetWrites(MaintenanceCost maintenance, Inventory inventory) {
  /** The milliseconds that they take more than today, or less. */
  double change(long table, Collection<TableIndex> indexes) {
    return maintenance.of(priced(indexes.stream().filter(TableIndex::isNew)))
        - maintenance.of(
            priced(inventory.on(table).stream().filter(index -> !indexes.contains(index))));
  }

  /** The time that the secondary indexes add to the writes, as a share of the time without them. */
  double overhead(Table table, Collection<TableIndex> indexes) {
    List<Index> today = priced(inventory.on(table.oid()).stream().filter(TableIndex::isSecondary));
    double cost = maintenance.of(today);
    return cost > 0
        ? maintenance.overhead(table, today) * (1 + change(table.oid(), indexes) / cost)
        : maintenance.overhead(table, priced(indexes.stream().filter(TableIndex::isNew)));
  }

  /**
   * An invalid index, or that of one partition, would be taken for a new one, and its SQL be run.
   */
  private static List<Index> priced(Stream<TableIndex> indexes) {
    return indexes
        .filter(index -> index.isValid() && index.table() == index.rootTable())
        .flatMap(index -> index.definition().stream())
        .toList();
  }
}
