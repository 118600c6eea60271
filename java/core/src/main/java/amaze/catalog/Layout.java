package amaze.catalog;

import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.text.Resources;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How Citus or TimescaleDB stores a table. To the cost model its shards or chunks are partitions.
 *
 * @param parts none for a table that PostgreSQL stores by itself
 */
public record Layout(Optional<Parts> parts) {
  public static final Layout LOCAL = new Layout(Optional.empty());

  private static final String HYPERTABLE_OF = Resources.sql(Layout.class, "hypertable-of.sql");

  private static final String STATISTICS =
      "SELECT attname AS name, n_distinct AS distinct, avg_width AS width, coalesce(correlation, 0) AS correlation"
          + " FROM pg_stats WHERE schemaname = %s AND tablename = %s AND avg_width > 0";

  /** The table that takes the indexes of a relation which may be a chunk. */
  static Optional<Long> hypertableOf(Database database, long oid) {
    return database.hasExtension("timescaledb")
        ? database.first(HYPERTABLE_OF, oid).map(row -> row.integer("oid"))
        : Optional.of(oid);
  }

  /** What the tables of Citus take on its nodes, with one copy of each shard. */
  static Bytes sizeOfShards(Database database) {
    if (!database.hasExtension("citus")) {
      return Bytes.ZERO;
    }
    String roots =
        "SELECT oid FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid WHERE NOT relispartition";
    List<Long> oids = database.query(roots).stream().map(row -> row.integer("oid")).toList();
    return new Bytes(
        Parts.of(database, oids).values().stream()
            .map(Parts::withoutCopies)
            .mapToLong(its -> its.sum("bytes") + its.sum("toast_bytes"))
            .sum());
  }

  /** Whether Citus has it in shards, as it has a reference table too. */
  public boolean isDistributed() {
    return parts.filter(Parts::isDistributed).isPresent();
  }

  public boolean isHypertable() {
    return parts.isPresent() && !isDistributed();
  }

  /** Whether it is a distributed table that has no partitions. */
  public boolean isOnlyDistributed() {
    return isDistributed() && parts.orElseThrow().all().stream().allMatch(Part::isLeaf);
  }

  /** The chunks that have rows which are not compressed. */
  public List<Part> chunks() {
    return isHypertable() ? filled(parts.orElseThrow()) : List.of();
  }

  /**
   * What an index takes on all servers, from the size of its entries for each row once. Each copy
   * of a shard has one, and so has each part that is empty or compressed.
   */
  public Bytes stored(Bytes once, Bytes emptyIndex) {
    if (parts.isEmpty()) {
      return once;
    }
    Parts all = parts.get();
    double copies =
        Math.max(1.0, (double) all.sum("bytes"))
            / Math.max(1.0, (double) all.withoutCopies().sum("bytes"));
    return once.times(copies).plus(emptyIndex.times(all.leaves().size() - filled(all).size()));
  }

  Optional<Part> representative() {
    return parts.flatMap(Parts::representative);
  }

  /** The table as it is over all parts, with the statistics of the representative one. */
  static Table complete(Database database, Table empty, Parts parts) {
    Parts once = parts.withoutCopies();
    List<Part> filled = filled(once);
    // The chunk that is being filled may be too new for ANALYZE, and the others stand for it.
    boolean analyzed =
        filled.stream().allMatch(part -> part.figure("pages") < 10)
            || parts.representative().filter(part -> part.figures().isTrue("analyzed")).isPresent();
    Table.Storage storage =
        new Table.Storage(
            once.sum("rows"),
            once.sum("live_rows"),
            once.sum("pages"),
            true,
            filled.size(),
            once.sum("toast_bytes") > 0,
            analyzed,
            parts
                .representative()
                .flatMap(part -> part.figures().optional("age"))
                .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds))),
            new Layout(Optional.of(parts)));
    Map<String, Row> statistics = new HashMap<>();
    parts
        .representative()
        .map(part -> statistics(database, part))
        .orElse(List.of())
        .forEach(row -> statistics.put(row.text("name"), row));
    List<Column> columns =
        empty.columns().stream()
            .map(
                column ->
                    Optional.ofNullable(statistics.get(column.name()))
                        .map(row -> with(column, row, storage.rows()))
                        .orElse(column))
            .toList();
    return new Table(
        empty.oid(),
        empty.schema(),
        empty.name(),
        empty.sql(),
        empty.owner(),
        empty.readable(),
        storage,
        columns,
        empty.indexes());
  }

  private static List<Part> filled(Parts parts) {
    return parts.leaves().stream().filter(part -> part.figure("pages") > 0).toList();
  }

  private static List<Row> statistics(Database database, Part part) {
    return part.worker()
        .map(
            worker ->
                worker.query(
                    database,
                    STATISTICS.formatted(
                        Quoting.literal(part.schema()), Quoting.literal(part.name()))))
        .orElseGet(
            () ->
                database.query(
                    STATISTICS.formatted("?::name", "?::name"), part.schema(), part.name()));
  }

  private static Column with(Column column, Row statistics, double rows) {
    double distinct = statistics.number("distinct");
    return new Column(
        column.name(),
        column.sql(),
        column.type(),
        column.length(),
        column.alignment(),
        (int) statistics.integer("width"),
        distinct < 0 ? -distinct * rows : distinct,
        statistics.number("correlation"),
        column.sortable(),
        column.deduplicable(),
        column.unbounded());
  }
}
