package amaze.whatif;

import amaze.catalog.Column;
import amaze.catalog.Table;
import amaze.cost.Operation;
import amaze.cost.Prices;
import amaze.index.ExistingIndexes;
import amaze.index.Index;
import amaze.workload.PlannedStatement;
import amaze.workload.Workload;
import amaze.workload.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What indexes cost the workload's writes, in milliseconds. */
final class MaintenanceCost {
  /** GIN has an entry for each word or member of a value, and BRIN seldom needs any. */
  private static final Map<String, Double> ENTRIES_PER_ROW =
      Map.of("gin", 5.0, "gist", 2.0, "brin", 0.2);

  /** An insert of at least this share of a table in one call is a load. */
  private static final double LOAD_SHARE = 0.2;

  private final Map<Table, List<Write>> writes = new HashMap<>();
  private final Map<Table, Set<Column>> indexedToday = new HashMap<>();
  private final ExistingIndexes existing;

  MaintenanceCost(Workload workload, ExistingIndexes existing) {
    this.existing = existing;
    for (PlannedStatement statement : workload.planned()) {
      for (Write write : statement.writes()) {
        if (!isFirstLoad(write, statement.statement().calls())) {
          writes.computeIfAbsent(write.table(), any -> new ArrayList<>()).add(write);
        }
      }
    }
  }

  double of(Collection<Index> indexes) {
    double entries = 0;
    for (Table table : indexes.stream().map(Index::table).distinct().toList()) {
      List<Index> added = indexes.stream().filter(index -> index.table().equals(table)).toList();
      for (Write write : writes.getOrDefault(table, List.of())) {
        entries += write.rows() * extraEntries(write, added);
      }
    }
    return Prices.SHIPPED.milliseconds(Operation.WRITTEN_INDEX_ENTRY, entries);
  }

  /**
   * An update that changes no indexed column is heap-only and touches no index. Once one index has
   * that column, the update adds an entry to every index of the table.
   */
  private double extraEntries(Write write, List<Index> added) {
    Table table = write.table();
    Set<Column> today =
        indexedToday.computeIfAbsent(table, any -> dependencies(existing.of(table).values()));
    if (write.inserts() || !Collections.disjoint(write.assigned(), today)) {
      return entries(added);
    }
    return Collections.disjoint(write.assigned(), dependencies(added))
        ? 0
        : entries(added) + table.indexes().size();
  }

  private static double entries(List<Index> indexes) {
    return indexes.stream()
        .mapToDouble(index -> ENTRIES_PER_ROW.getOrDefault(index.method(), 1.0))
        .sum();
  }

  private static Set<Column> dependencies(Collection<Index> indexes) {
    return indexes.stream()
        .flatMap(index -> index.dependencies().stream())
        .collect(Collectors.toSet());
  }

  /** The statement that filled a table will not run again, unless it has done so already. */
  static boolean isFirstLoad(Write write, long calls) {
    double rows = write.table().storage().rows();
    return write.inserts()
        && write.rows() / calls >= rows * LOAD_SHARE
        && write.rows() < rows * 1.5;
  }
}
