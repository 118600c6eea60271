package amaze.snapshot;

import amaze.db.Database;
import amaze.db.Row;
import amaze.db.Sandbox;
import amaze.snapshot.ExtendedStatistics.Dimension;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.DatabaseContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The sizes, counters and statistics of a database's relations, still with their real values. */
final class StatisticsDump {
  /**
   * The statistics of a column, or of an expression that an index has.
   *
   * @param table the OID of the table that it belongs to
   * @param name the column's name, or the expression
   * @param type the OID of its type
   * @param facts as in the file
   */
  record Analyzed(
      long table,
      String tableName,
      String name,
      boolean isExpression,
      String type,
      String collation,
      ObjectNode facts) {}

  private final Map<String, ObjectNode> relations = new LinkedHashMap<>();
  private final List<Analyzed> analyzed = new ArrayList<>();

  private final ArrayNode extended = Json.array();
  private final List<Runnable> commonValues = new ArrayList<>();

  StatisticsDump(DatabaseContext server, List<String> schemas, EventListener events) {
    Database database = server.session().database();
    for (Row row : database.query(ScratchDatabase.sql("relations.sql"), Quoting.array(schemas))) {
      ObjectNode facts = (ObjectNode) row.json("facts");
      facts.putArray("columns");
      relations.put(row.text("oid"), facts);
    }
    boolean readsCatalog =
        database.row("SELECT has_table_privilege('pg_statistic', 'SELECT') AS may").isTrue("may");
    String slots =
        ScratchDatabase.sql(readsCatalog ? "from-pg-statistic.sql" : "from-pg-stats.sql");
    String from =
        readsCatalog
            ? " FROM pg_statistic WHERE starelid = c.oid AND staattnum = attnum"
            : " FROM pg_stats WHERE schemaname = n.nspname AND tablename = c.relname AND pg_stats.attname = a.attname OFFSET 0";
    String columns =
        ScratchDatabase.sql("columns.sql")
            .replace(":types", ScratchDatabase.sql("types.sql"))
            .replace(":statistics", slots + from);
    int done = 0;
    for (List<String> batch : SchemaLoader.batches(List.copyOf(relations.keySet()))) {
      events.progress("reading statistics", done, relations.size());
      database.query(columns, Quoting.array(batch)).forEach(this::add);
      done += batch.size();
    }
    String data =
        ScratchDatabase.sql(
                readsCatalog ? "from-pg-statistic-ext-data.sql" : "from-pg-stats-ext.sql")
            .replace(":statistics", slots);
    for (ExtendedStatistics object : ExtendedStatistics.in(database)) {
      database
          .query(data, object.row().text("oid"))
          .forEach(row -> add(object, row, server.sandbox()));
    }
    if (!readsCatalog) {
      reportHidden(database, events);
    }
  }

  ArrayNode relations() {
    return Json.array().addAll(relations.values());
  }

  ArrayNode extended() {
    return extended;
  }

  /**
   * After stand-ins have replaced the values in {@link #analyzed}, they do so in the lists of
   * combinations.
   */
  void takeOverCommonValues() {
    commonValues.forEach(Runnable::run);
  }

  List<Analyzed> analyzed() {
    return analyzed;
  }

  private void add(Row row) {
    ObjectNode facts = (ObjectNode) row.json("facts");
    relations.getOrDefault(row.text("oid"), Json.object()).withArrayProperty("columns").add(facts);
    String table = row.optional("indexed").orElse(row.text("oid"));
    analyzed.add(
        new Analyzed(
            Long.parseLong(table),
            relations.getOrDefault(table, Json.object()).path("name").asText(),
            row.optional("expression").orElse(facts.path("name").asText()),
            row.optional("expression").isPresent(),
            row.text("type"),
            row.text("collation"),
            facts));
  }

  private void add(ExtendedStatistics object, Row data, Sandbox sandbox) {
    List<Dimension> dimensions = object.dimensions();
    Optional<List<String>> types =
        AmazeException.attempt(
            () -> dimensions.stream().map(each -> object.type(each, sandbox)).toList());
    if (types.isEmpty()) {
      return;
    }
    ObjectNode json =
        extended
            .addObject()
            .put("schema", object.row().text("schema"))
            .put("name", object.row().text("name"))
            .put("inherited", data.isTrue("inherited"));
    json.set("n_distinct", items(data.json("n_distinct"), dimensions));
    json.set("dependencies", items(data.json("dependencies"), dimensions));
    json.set("common", data.json("common"));
    json.set("expressions", data.json("expressions"));
    for (int i = 0; i < dimensions.size(); i++) {
      int place = i;
      Dimension dimension = dimensions.get(i);
      Function<ObjectNode, Analyzed> its =
          facts ->
              new Analyzed(
                  object.row().integer("stxrelid"),
                  object.row().text("relname"),
                  dimension.name(),
                  dimension.number() < 0,
                  types.get().get(place),
                  "-",
                  facts);
      if (json.path("expressions").path(-1 - dimension.number()) instanceof ObjectNode facts) {
        analyzed.add(its.apply(facts));
      }
      // One dimension of the combinations, as if it were a column's common values.
      ObjectNode column = Json.object();
      ArrayNode values = column.putArray("slots").addObject().put("kind", 1).putArray("values");
      json.path("common").forEach(item -> values.add(item.path("values").path(place)));
      analyzed.add(its.apply(column));
      commonValues.add(
          () -> {
            if (column.path("slots").isEmpty()) {
              json.remove("common");
            }
            for (int item = 0; item < json.path("common").size(); item++) {
              ((ArrayNode) json.path("common").path(item).path("values"))
                  .set(place, values.get(item));
            }
          });
    }
  }

  /** From {"1, 3": 40} or {"1 => 3": 0.5}, which name a dimension by its number. */
  private static ArrayNode items(JsonNode printed, List<Dimension> dimensions) {
    List<Integer> numbers = dimensions.stream().map(Dimension::number).toList();
    ArrayNode items = Json.array();
    printed.forEachEntry(
        (key, value) -> {
          ArrayNode places =
              items.addObject().put("value", value.asDouble()).putArray("dimensions");
          Pattern.compile("-?\\d+")
              .matcher(key)
              .results()
              .forEach(found -> places.add(numbers.indexOf(Integer.valueOf(found.group()))));
        });
    return items;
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
