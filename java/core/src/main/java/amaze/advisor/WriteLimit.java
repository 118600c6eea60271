package amaze.advisor;

import amaze.catalog.Table;
import amaze.index.Index;
import amaze.whatif.writes.MaintenanceCost;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * How much slower indexes may make the writes to any one table.
 *
 * @param overhead a share of the time that those writes take without the indexes
 * @param built the existing indexes of a table that count too
 */
public record WriteLimit(double overhead, Function<Table, List<Index>> built) {
  public static final String OPTION = "max_write_overhead_pct";
  public static final WriteLimit NONE = of(Double.POSITIVE_INFINITY);

  public static WriteLimit of(double overhead) {
    return new WriteLimit(overhead, table -> List.of());
  }

  public boolean isSet() {
    return Double.isFinite(overhead);
  }

  public boolean allows(Collection<Index> indexes, MaintenanceCost maintenance) {
    return !isSet()
        || indexes.stream()
            .map(Index::table)
            .distinct()
            .allMatch(table -> allows(table, indexes, maintenance));
  }

  private boolean allows(Table table, Collection<Index> indexes, MaintenanceCost maintenance) {
    Set<Index> counted = new LinkedHashSet<>(built.apply(table));
    indexes.stream().filter(index -> index.table().equals(table)).forEach(counted::add);
    return maintenance.overhead(table, counted) <= overhead;
  }
}
