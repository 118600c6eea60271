package amaze.family;

import amaze.catalog.Table;
import amaze.catalog.TableCopy;
import amaze.db.Database;
import amaze.db.Row;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import amaze.workload.TableScans;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A partition that holds rows, or will. Its scans are recent ones where tuning runs have kept
 * count.
 *
 * @param ownScans without those through a partitioned or unique index
 * @param hasOwnIndex whether it has an index that is neither of those
 * @param followed the names of those that are amaze's and in use
 */
record Partition(
    long oid,
    String schema,
    String name,
    long pages,
    double scans,
    double ownScans,
    boolean isDefault,
    boolean hasOwnIndex,
    List<String> followed) {
  /** Of the partitions that wait for rows, this many get an index ahead of them. */
  private static final int MOST_AHEAD = 4;

  /** Oldest first. There are none while one is locked. */
  static List<Partition> of(Database database, Table table) {
    List<Row> rows =
        AmazeException.attempt(
                () -> database.query(Resources.sql(Partition.class, "partitions.sql"), table.oid()))
            .orElse(List.of());
    Map<Long, Double> scans = TableScans.ofPartitions(database, rows, "scans");
    Map<Long, Double> ownScans = TableScans.ofPartitions(database, rows, "own_scans");
    return rows.stream()
        .map(
            row ->
                new Partition(
                    row.integer("oid"),
                    row.text("schema"),
                    row.text("name"),
                    row.integer("pages"),
                    scans.getOrDefault(row.integer("oid"), 0.0),
                    ownScans.getOrDefault(row.integer("oid"), 0.0),
                    row.isTrue("is_default"),
                    row.isTrue("has_own_index"),
                    Json.texts(row.json("followed"))))
        .toList();
  }

  /**
   * The nearly empty ones that were created after this one. None comes next if a newer one is full
   * and cold.
   */
  List<Partition> successorsIn(List<Partition> all, Predicate<Partition> hot) {
    List<Partition> newer = all.stream().filter(each -> each.oid > oid && !each.isDefault).toList();
    return newer.stream().allMatch(hot.or(Partition::isSmall))
        ? newer.stream().filter(Partition::isSmall).limit(MOST_AHEAD).toList()
        : List.of();
  }

  /** Its indexes that its table lacks, as they would be on that table. */
  List<Index> ownIndexes(Table table, DatabaseContext server) {
    return !hasOwnIndex
        ? List.of()
        : server.existingIndexes().of(server.catalog().withOid(oid)).values().stream()
            .map(index -> index.copyOn(table))
            .filter(index -> !server.existingIndexes().cover(index))
            .toList();
  }

  boolean isSmall() {
    return pages < TableCopy.FEWEST_PAGES;
  }

  /** Whether one of its own indexes does the job of this index of its table. */
  boolean has(Index index, DatabaseContext server) {
    return hasOwnIndex && server.existingIndexes().cover(copyOf(index, server));
  }

  Index copyOf(Index index, DatabaseContext server) {
    return index.copyOn(server.catalog().withOid(oid));
  }
}
