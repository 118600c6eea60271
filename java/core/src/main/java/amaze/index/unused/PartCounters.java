package amaze.index.unused;

import amaze.catalog.Parts;
import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Worker;
import amaze.text.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The scans of an index on shards or chunks, which the index that a user names never counts. */
final class PartCounters {
  private PartCounters() {}

  /** A row of counters.sql that holds for the coordinator and all of its workers. */
  static Row ofCluster(Database database, String sql, Row own) {
    if (!database.hasExtension("citus")) {
      return own;
    }
    Row citus = database.row(Resources.sql(PartCounters.class, "citus-state.sql"));
    Row all = own.with("identity", own.text("identity") + " " + citus.text("moved"));
    for (Worker worker : Worker.all(database)) {
      Row its = worker.query(database, sql).get(0);
      all =
          all.with("identity", all.text("identity") + " " + its.text("identity"))
              .with("was_reset", all.isTrue("was_reset") && its.isTrue("was_reset"))
              .with("counting", all.isTrue("counting") && its.isTrue("counting"))
              .with("age", Math.min(all.integer("age"), its.integer("age")))
              .with("oldest_entry", Math.min(oldestEntry(all), oldestEntry(its)));
    }
    Optional<String> secondaries = citus.optional("secondaries");
    return secondaries.isPresent() ? all.with("secondaries", secondaries.get()) : all;
  }

  /**
   * Rows of indexes.sql. A distributed index gets the figures of its shards, and a hypertable's
   * gets the indexes of its chunks as its partitions.
   */
  static List<Row> ofIndexes(Database database, List<Row> indexes) {
    Map<Long, Row> hypertableIndexes = new HashMap<>();
    List<Row> rows =
        Parts.complete(
            database,
            indexes,
            (index, parts) -> {
              if (parts.isDistributed()) {
                return distributed(index, parts);
              }
              parts.leaves().forEach(leaf -> hypertableIndexes.putIfAbsent(leaf.oid(), index));
              // A chunk that is dropped takes its counters along, so they prove no index unused.
              return index
                  .with("partitioned", true)
                  .with("required", true)
                  .with("hypertable", true);
            });
    return rows.stream()
        .map(
            row ->
                Optional.ofNullable(hypertableIndexes.get(row.integer("oid")))
                    .map(
                        root ->
                            row.with("root", root.text("oid"))
                                .with("table_root", root.text("table_root"))
                                .with("table_depth", 1))
                    .orElse(row))
        .toList();
  }

  private static Row distributed(Row index, Parts parts) {
    Row row =
        index
            .with("distributed", true)
            .with("moved", parts.all().stream().anyMatch(part -> part.place().isTrue("moved")));
    // The indexes of its partitions have rows of their own.
    return index.isTrue("partitioned")
        ? row
        : row.with("size", parts.sum("bytes"))
            .with("scans", parts.sum("scans"))
            .with("entries_read", parts.sum("entries_read"));
  }

  private static long oldestEntry(Row counters) {
    return counters.optional("oldest_entry").map(Long::parseLong).orElse(0L);
  }
}
