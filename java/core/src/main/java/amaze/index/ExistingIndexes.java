package amaze.index;

import amaze.catalog.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** The indexes that tables have already. Each table's definitions are parsed once. */
public final class ExistingIndexes {
  private final Map<Table, Collection<Index>> byTable = new HashMap<>();

  public boolean cover(Index index) {
    return byTable
        .computeIfAbsent(index.table(), table -> CreateIndex.existing(table).values())
        .stream()
        .anyMatch(built -> built.covers(index));
  }
}
