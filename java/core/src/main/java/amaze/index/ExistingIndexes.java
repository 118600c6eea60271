package amaze.index;

import amaze.catalog.Table;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The valid indexes that tables have already. Each table's definitions are parsed once. */
public final class ExistingIndexes {
  /** Two readings of one table are equal, and may have different indexes. */
  private final IdentityHashMap<Table, Map<String, Index>> byTable = new IdentityHashMap<>();

  /** By name. */
  public Map<String, Index> of(Table table) {
    return byTable.computeIfAbsent(table, ExistingIndexes::parse);
  }

  /** The name of one that covers this index. */
  public Optional<String> covering(Index index) {
    return of(index.table()).entrySet().stream()
        .filter(built -> built.getValue().covers(index))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  public boolean cover(Index index) {
    return covering(index).isPresent();
  }

  /** The two operator classes for patterns do the same. */
  private static Map<String, Index> parse(Table table) {
    Map<String, Index> indexes = new LinkedHashMap<>();
    for (Map.Entry<String, String> built : table.indexes().entrySet()) {
      String sql = built.getValue().replace(" varchar_pattern_ops", " text_pattern_ops");
      indexes.put(built.getKey(), CreateIndex.parse(sql, any -> table).index());
    }
    return Collections.unmodifiableMap(indexes);
  }
}
