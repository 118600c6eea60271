package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sizes, counters and statistics of a database's relations, still with their real values. */
final class StatisticsDump {
  /**
   * The statistics of a column, or of an expression that an index has.
   *
   * @param table the OID of the table that it belongs to
   * @param name the column's name, or the expression
   * @param type the OID of its type, which is no domain
   * @param facts as in the file
   */
  record Analyzed(long table, String name, long type, String collation, ObjectNode facts) {}

  private final Map<String, ObjectNode> relations = new LinkedHashMap<>();
  private final List<Analyzed> analyzed = new ArrayList<>();

  StatisticsDump(Database database, List<String> schemas, EventListener events) {
    for (Row row : database.query(ScratchDatabase.sql("relations.sql"), Quoting.array(schemas))) {
      ObjectNode facts = (ObjectNode) row.json("facts");
      facts.putArray("columns");
      relations.put(row.text("oid"), facts);
    }
    boolean readsCatalog =
        database.row("SELECT has_table_privilege('pg_statistic', 'SELECT') AS may").isTrue("may");
    String columns =
        ScratchDatabase.sql("columns.sql")
            .replace(":types", ScratchDatabase.sql("types.sql"))
            .replace(
                ":statistics",
                ScratchDatabase.sql(readsCatalog ? "from-pg-statistic.sql" : "from-pg-stats.sql"));
    int done = 0;
    for (List<String> batch : SchemaLoader.batches(List.copyOf(relations.keySet()))) {
      events.progress("reading statistics", done, relations.size());
      database.query(columns, Quoting.array(batch)).forEach(this::add);
      done += batch.size();
    }
    if (!readsCatalog) {
      reportHidden(database, events);
    }
  }

  ArrayNode relations() {
    return Json.array().addAll(relations.values());
  }

  List<Analyzed> analyzed() {
    return analyzed;
  }

  private void add(Row row) {
    ObjectNode facts = (ObjectNode) row.json("facts");
    relations.getOrDefault(row.text("oid"), Json.object()).withArrayProperty("columns").add(facts);
    analyzed.add(
        new Analyzed(
            Long.parseLong(row.optional("indexed").orElse(row.text("oid"))),
            row.optional("expression").orElse(facts.path("name").asText()),
            row.integer("type"),
            row.text("collation"),
            facts));
  }

  private void reportHidden(Database database, EventListener events) {
    List<String> hidden =
        database
            .query(
                ScratchDatabase.sql("hidden-statistics.sql"),
                Quoting.array(List.copyOf(relations.keySet())))
            .stream()
            .map(row -> row.text("name"))
            .toList();
    if (!hidden.isEmpty()) {
      events.warning(
          "you may not read all statistics of "
              + Phrases.some(hidden, 5)
              + ", so plans from the snapshot can differ",
          "A member of pg_read_all_data may read them all.");
    }
  }
}
