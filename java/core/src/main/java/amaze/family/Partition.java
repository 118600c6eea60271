package amaze.family;

import amaze.catalog.Table;
import amaze.catalog.TableCopy;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Session;
import amaze.db.replica.ReplicaScans;
import amaze.index.Index;
import amaze.spi.AmazeException;
import amaze.text.Json;
import amaze.text.Resources;
import amaze.workload.DatabaseContext;
import amaze.workload.TableScans;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A partition that holds rows, or will. Its scans include the replicas', and are recent ones where
 * tuning runs have kept count.
 *
 * @param ownScans without those through a partitioned or unique index
 * @param hasOwnIndex whether it has an index that is neither of those
 * @param besideForeign whether another partition of its table is a foreign table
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
    boolean besideForeign,
    List<String> followed) {
  /** Of the partitions that wait for rows, this many get an index ahead of them. */
  private static final int MOST_AHEAD = 4;

  /** Oldest first. There are none while one is locked. */
  static List<Partition> of(Session session, Table table) {
    Database database = session.database();
    String sql = Resources.sql(Partition.class, "partitions.sql");
    List<Row> own =
        AmazeException.attempt(() -> database.query(sql, table.oid())).orElse(List.of());
    if (own.isEmpty()) {
      return List.of();
    }
    ReplicaScans elsewhere =
        new ReplicaScans(session.replicas(), TableScans.STORED_COUNTERS, sql, table.oid());
    List<Row> rows = own.stream().map(elsewhere::addTo).toList();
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
                    row.isTrue("beside_foreign"),
                    Stream.concat(Stream.of(row), elsewhere.rowsOf(row.integer("oid")).stream())
                        .flatMap(each -> Json.texts(each.json("followed")).stream())
                        .distinct()
                        .sorted()
                        .toList()))
        .toList();
  }

  static Set<String> keyColumns(Session session, Table table) {
    return session
        .database()
        .query(Resources.sql(Partition.class, "key-columns.sql"), table.oid())
        .stream()
        .map(row -> row.text("attname"))
        .collect(Collectors.toSet());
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
