package amaze.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table or materialized view that can take an index. A partitioned table stands for all of its
 * partitions.
 *
 * @param sql the name with its schema, quoted where it must be
 * @param readable whether the caller may read it
 * @param indexes the definition of each valid index, by name
 */
public record Table(
    long oid,
    String schema,
    String name,
    String sql,
    String owner,
    boolean readable,
    Storage storage,
    List<Column> columns,
    Map<String, String> indexes) {

  /**
   * What the table holds, over all its partitions.
   *
   * @param rows as the planner counts them, to which a page of dead rows is as full as any
   * @param liveRows as far as ANALYZE and the counters of writes tell
   * @param toasted whether some value is so wide that it is stored apart
   * @param statisticsAge the time since ANALYZE, where the server still knows it
   * @param layout its shards or chunks, which count as partitions here
   */
  public record Storage(
      double rows,
      double liveRows,
      long pages,
      boolean partitioned,
      int partitions,
      boolean toasted,
      boolean analyzed,
      Optional<Duration> statisticsAge,
      Layout layout) {
    public Storage(
        double rows,
        double liveRows,
        long pages,
        boolean partitioned,
        int partitions,
        boolean toasted,
        boolean analyzed,
        Optional<Duration> statisticsAge) {
      this(
          rows,
          liveRows,
          pages,
          partitioned,
          partitions,
          toasted,
          analyzed,
          statisticsAge,
          Layout.LOCAL);
    }

    /** Whether it has partitions, and their rows and counters are on this server. */
    public boolean hasLocalPartitions() {
      return partitioned && layout.parts().isEmpty();
    }

    /** Whether one CREATE INDEX CONCURRENTLY builds an index of the whole table. */
    public boolean buildsConcurrently() {
      return !partitioned || layout.isOnlyDistributed();
    }
  }

  public Optional<Column> column(String columnName) {
    return columns.stream().filter(column -> column.name().equals(columnName)).findFirst();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Table table && table.oid == oid;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(oid);
  }

  @Override
  public String toString() {
    return sql;
  }
}
