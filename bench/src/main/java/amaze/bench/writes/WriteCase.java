package amaze.bench.writes;

import amaze.bench.Client;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/**
 * One statement that runs on two equal tables, of which one has further indexes. A case in JSON has
 * these fields:
 *
 * <ul>
 *   <li>rows, columns, fillfactor: the table. Its columns are expressions of the row's number g,
 *       which is also its primary key id.
 *   <li>existing: the indexes of both tables. indexes: those whose cost is measured.
 *   <li>set: what an UPDATE of random rows sets. select: true reads one row, planned anew for each
 *       call. With neither, the statement inserts.
 *   <li>calls, batch: how often it runs on each table, and the rows of a call.
 *   <li>wal_compression, shared_buffers: the server's settings.
 * </ul>
 */
record WriteCase(JsonNode json) {
  static final String PLAIN = "plain";
  static final String INDEXED = "indexed";

  static List<WriteCase> read(String resource) {
    return Json.parse(Resources.text(WriteCase.class, resource))
        .valueStream()
        .map(WriteCase::new)
        .toList();
  }

  String name() {
    return json.required("name").asText();
  }

  int calls() {
    return json.required("calls").asInt();
  }

  int batch() {
    return json.path("batch").asInt(1);
  }

  boolean isSelect() {
    return json.path("select").asBoolean();
  }

  String sharedBuffers() {
    return json.path("shared_buffers").asText("256MB");
  }

  String walCompression() {
    return json.path("wal_compression").asText("off");
  }

  List<String> indexes(String table) {
    return definitions("indexes", table);
  }

  void load(Client client) {
    client.execute("DROP TABLE IF EXISTS plain, indexed");
    String source = "SELECT %s FROM generate_series(1, %d) AS g".formatted(columns(), rows());
    for (String table : List.of(PLAIN, INDEXED)) {
      client.execute(
          "CREATE TABLE %s WITH (fillfactor = %d) AS %s"
              .formatted(
                  table,
                  json.path("fillfactor").asInt(100),
                  table.equals(PLAIN) ? source : "TABLE plain"));
      client.execute("ALTER TABLE " + table + " ADD PRIMARY KEY (id)");
      client.execute(
          "CREATE SEQUENCE %1$s_id AS int START %2$d OWNED BY %1$s.id"
              .formatted(table, rows() + 1));
      definitions("existing", table).forEach(client::execute);
    }
    indexes(INDEXED).forEach(client::execute);
    client.execute("VACUUM plain, indexed");
    client.execute("ANALYZE plain");
    client.execute("ANALYZE indexed (id)");
    client.execute(
        "SELECT pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i') AND relname ~ '^(plain|indexed)'");
  }

  String statement(String table) {
    String numbers = "generate_series(1, " + batch() + ")";
    if (isSelect()) {
      return "SELECT id FROM " + table + " WHERE id = 1";
    }
    if (json.has("set")) {
      return "UPDATE %s SET %s WHERE id = ANY (ARRAY(SELECT ceil(random() * %d)::int FROM %s))"
          .formatted(table, json.get("set").asText(), rows(), numbers);
    }
    return "INSERT INTO %1$s SELECT %2$s FROM (SELECT nextval('%1$s_id')::int AS g FROM %3$s) AS drawn"
        .formatted(table, columns(), numbers);
  }

  private int rows() {
    return json.required("rows").asInt();
  }

  private String columns() {
    return "g AS id, " + json.required("columns").asText();
  }

  private List<String> definitions(String field, String table) {
    List<String> all = new ArrayList<>();
    json.path(field).forEach(each -> all.add("CREATE INDEX ON " + table + " " + each.asText()));
    return all;
  }
}
