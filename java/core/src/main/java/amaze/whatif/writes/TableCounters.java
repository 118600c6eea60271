package amaze.whatif.writes;

import amaze.catalog.Table;
import amaze.db.Database;
import amaze.db.Row;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What pg_class and the cumulative statistics say of a table.
 *
 * @param indexes the rows and pages of each index, by name
 */
record TableCounters(
    double rows,
    double inserted,
    double updated,
    double hotUpdated,
    boolean isPartitionedByRange,
    JsonNode indexes) {
  static final TableCounters NONE = new TableCounters(0, 0, 0, 0, false, Json.object());

  /** By OID. A table that has been dropped, or has no partition, is missing. */
  static Map<Long, TableCounters> read(Database database, Collection<Table> tables) {
    String oids =
        tables.stream()
            .map(table -> Long.toString(table.oid()))
            .collect(Collectors.joining(",", "{", "}"));
    Map<Long, TableCounters> counters = new HashMap<>();
    for (Row row : database.query(Resources.sql(TableCounters.class, "counters.sql"), oids)) {
      counters.put(
          row.integer("oid"),
          new TableCounters(
              row.number("rows"),
              row.number("inserted"),
              row.number("updated"),
              row.number("hot_updated"),
              row.isTrue("by_range"),
              row.json("indexes")));
    }
    for (Table table : tables) {
      boolean byRange = counters.getOrDefault(table.oid(), NONE).isPartitionedByRange();
      table
          .storage()
          .layout()
          .parts()
          .ifPresent(
              parts -> counters.put(table.oid(), PartWrites.of(database, table, parts, byRange)));
    }
    return counters;
  }

  /** Of the table's rows, those that a built index held at the last VACUUM or ANALYZE. */
  double share(String index) {
    return rows > 0 ? Math.min(1, indexes.path(index).path("rows").asDouble(rows) / rows) : 1;
  }

  double pages(String index) {
    return indexes.path(index).path("pages").asDouble();
  }
}
