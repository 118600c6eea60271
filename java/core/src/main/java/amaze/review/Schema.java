package amaze.review;

import amaze.db.Database;
import amaze.db.Row;
import amaze.sql.Quoting;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The tables at one moment, by OID. Comparing two tells what a migration has done, however its SQL
 * was written.
 */
record Schema(Map<Long, Row> tables) {
  static Schema read(Database database) {
    Map<Long, Row> tables = new LinkedHashMap<>();
    database
        .query(Resources.sql(Schema.class, "tables.sql"))
        .forEach(row -> tables.put(row.integer("oid"), row));
    return new Schema(tables);
  }

  Optional<Row> table(long oid) {
    return Optional.ofNullable(tables.get(oid));
  }

  static String sql(Row table) {
    return Quoting.oneLine(table.text("schema")) + "." + Quoting.oneLine(table.text("name"));
  }

  /** The tables and partitions that hold rows, where all of one family have at least so many. */
  List<Long> large(double rows) {
    List<Row> stored =
        tables.values().stream().filter(row -> row.text("kind").equals("r")).toList();
    Map<String, Double> totals = new HashMap<>();
    stored.forEach(row -> totals.merge(row.text("root"), row.number("rows"), Double::sum));
    return stored.stream()
        .filter(row -> totals.getOrDefault(row.text("root"), 0.0) >= rows)
        .map(row -> row.integer("oid"))
        .toList();
  }

  /** The OIDs of its indexes, but for those that were only renamed, rebuilt or made again. */
  Set<Long> indexesNewSince(Schema earlier) {
    Set<Long> added = new HashSet<>();
    tables.forEach(
        (oid, table) -> {
          List<JsonNode> now = new ArrayList<>(indexes(oid));
          List<JsonNode> gone = new ArrayList<>(earlier.indexes(oid));
          for (String same : List.of("oid", "details", "name")) {
            now.removeIf(
                index ->
                    gone.stream()
                        .filter(old -> old.path("keys").equals(index.path("keys")))
                        .filter(old -> old.path(same).equals(index.path(same)))
                        .findFirst()
                        .map(gone::remove)
                        .orElse(false));
          }
          now.forEach(index -> added.add(index.path("oid").asLong()));
        });
    return added;
  }

  /** The partitioned tables that have taken the name of a large one. */
  List<String> partitionedSince(Schema earlier, double rows) {
    Set<String> large = new HashSet<>();
    earlier.large(rows).forEach(oid -> large.add(sql(earlier.table(oid).orElseThrow())));
    return tables.values().stream()
        .filter(table -> table.text("kind").equals("p"))
        .map(Schema::sql)
        .filter(large::contains)
        .toList();
  }

  /** The names of the foreign keys that lack an index, and did not before. */
  List<String> keysUnindexedSince(Schema earlier) {
    List<String> names = new ArrayList<>();
    tables.forEach(
        (oid, table) ->
            table
                .json("unindexed_keys")
                .forEachEntry(
                    (columns, name) -> {
                      if (earlier
                          .table(oid)
                          .filter(old -> !old.json("unindexed_keys").has(columns))
                          .isPresent()) {
                        names.add(Quoting.oneLine(name.asText()));
                      }
                    }));
    return names;
  }

  /** The names of a table's columns that are new or have another type. */
  Set<String> columnsChangedSince(Schema earlier, long oid) {
    Set<String> names = new HashSet<>();
    JsonNode old = earlier.columns(oid);
    columns(oid)
        .forEachEntry(
            (number, column) -> {
              if (!column.path("type").equals(old.path(number).path("type"))
                  || !column.path("collation").equals(old.path(number).path("collation"))) {
                names.add(column.path("name").asText());
              }
            });
    return names;
  }

  /** The names of a table's columns that a later schema lacks. */
  Set<String> columnsDroppedIn(Schema later, long oid) {
    Set<String> names = new HashSet<>();
    JsonNode kept = later.columns(oid);
    columns(oid)
        .forEachEntry(
            (number, column) -> {
              if (!kept.has(number)) {
                names.add(column.path("name").asText());
              }
            });
    return names;
  }

  /** The statements that give tables and columns their earlier names, and add dropped columns. */
  List<String> namesOf(Schema earlier) {
    List<String> statements = new ArrayList<>();
    for (Row old : earlier.tables.values()) {
      long oid = old.integer("oid");
      Row now = tables.get(oid);
      if (now == null) {
        continue;
      }
      String alter = "ALTER TABLE " + sql(now);
      JsonNode columns = columns(oid);
      old.json("columns")
          .forEachEntry(
              (number, column) -> {
                String name = Quoting.name(column.path("name").asText());
                String current = Quoting.name(columns.path(number).path("name").asText());
                if (!columns.has(number)) {
                  statements.add(alter + " ADD " + name + " " + column.path("type").asText());
                } else if (!current.equals(name)) {
                  statements.add(alter + " RENAME " + current + " TO " + name);
                }
              });
      if (!now.text("name").equals(old.text("name"))) {
        statements.add(alter + " RENAME TO " + old.text("name"));
      }
      if (!now.text("schema").equals(old.text("schema"))) {
        statements.add(
            "ALTER TABLE %s.%s SET SCHEMA %s"
                .formatted(now.text("schema"), old.text("name"), old.text("schema")));
      }
    }
    return statements;
  }

  private JsonNode columns(long oid) {
    return table(oid).orElse(new Row(Map.of())).json("columns");
  }

  private List<JsonNode> indexes(long oid) {
    return table(oid).stream().flatMap(table -> table.json("indexes").valueStream()).toList();
  }
}
