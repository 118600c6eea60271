package amaze.db;

import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Quoting;
import amaze.text.Json;
import amaze.text.Resources;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A node of a Citus cluster. amaze never connects to one. For each query the coordinator opens a
 * connection as the current role, so the query has that role's rights and leaves nothing behind.
 */
public record Worker(String host, int port) {
  private static final String CALL = Resources.sql(Worker.class, "on-worker.sql");

  /** The settings come first, so that the node records neither the block nor its values. */
  private static final String COMMAND =
      "SELECT pg_catalog.current_setting('amaze_worker.answer')"
          + " FROM (SELECT pg_catalog.count(pg_catalog.set_config(name, value, false)) AS made"
          + " FROM (VALUES ('pg_stat_statements.track', 'none'), ('amaze.sample_calls', 'off')) AS quiet (name, value)"
          + " WHERE pg_catalog.current_setting('is_superuser')::pg_catalog.bool) AS settings,"
          + " pg_catalog.citus_run_local_command(pg_catalog.concat(:block, pg_catalog.repeat(' ', made::pg_catalog.int4)))";

  private static final String PRIMARIES =
      "SELECT nodename AS host, nodeport AS port FROM pg_dist_node"
          + " WHERE isactive AND noderole = 'primary' ORDER BY nodeid";

  /**
   * The first value of a query.
   *
   * @param indexes the names that HypoPG gave to the hypothetical indexes, in their order
   */
  public record Answer(String value, List<String> indexes) {}

  /** With the coordinator, if it is registered. There are none in a database that lacks Citus. */
  public static List<Worker> all(Database database) {
    return database.hasExtension("citus")
        ? database.query(PRIMARIES).stream().map(Worker::of).toList()
        : List.of();
  }

  /** From the columns host and port. */
  public static Worker of(Row row) {
    return new Worker(row.text("host"), (int) row.integer("port"));
  }

  /** For amaze's own SQL, with the rights of the session. */
  public List<Row> query(Database database, String sql) {
    String rows = "SELECT coalesce(json_agg(found), '[]') FROM (" + sql + ") AS found";
    Row reply =
        database.row(
            call("?::text", "?::text") + " AS reply", host, command(rows, List.of(), Map.of()));
    return Json.parse(read(reply.text("reply")).value()).valueStream().map(Worker::row).toList();
  }

  /**
   * With a role's rights and settings, and with the indexes of these statements as hypothetical.
   */
  public Answer ask(Sandbox sandbox, ExecutionRole actor, String sql, List<String> indexes) {
    String command = command(sql, indexes, actor.settings());
    return read(
        sandbox.text(
            ExecutionRole.of(actor.role()), call(Quoting.literal(host), Quoting.literal(command))));
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }

  private String call(String itsHost, String command) {
    return "SELECT (SELECT json_build_array(success, result) FROM master_run_on_worker(ARRAY[%s], ARRAY[%s], ARRAY[%s], false))"
        .formatted(itsHost, port, command);
  }

  /** Citus takes one statement. citus_run_local_command() sets a safe search_path. */
  private static String command(String sql, List<String> indexes, Map<String, String> settings) {
    ObjectNode task = Json.object().put("query", sql);
    task.set("indexes", Json.array(indexes));
    ObjectNode all = task.putObject("settings");
    settings.forEach(all::put);
    SessionSettings.safe().forEach(all::put);
    all.put("hypopg.use_real_oids", Boolean.toString(indexes.size() > Session.HYPOPG_IDENTIFIERS));
    all.put("transaction_read_only", "on");
    return COMMAND.replace(
        ":block", escaped("DO " + escaped(CALL.replace(":task", escaped(task.toString())))));
  }

  /** A literal that means the same whatever the node's standard_conforming_strings is. */
  private static String escaped(String text) {
    return "E" + Quoting.literal(text.replace("\\", "\\\\"));
  }

  private Answer read(String json) {
    JsonNode reply = Json.parse(json);
    if (!reply.path(0).asBoolean()) {
      throw new AmazeException(
          SqlState.SYSTEM,
          "the Citus node " + this + " gave no answer: " + reply.path(1).asText(),
          "amaze needs Citus 11 or later, and every node. See citus_check_cluster_node_health().");
    }
    JsonNode answer = Json.parse(reply.path(1).asText());
    if (answer.has("state")) {
      throw AmazeException.ofStatement(
          answer.path("state").asText(), answer.path("message").asText(), -1);
    }
    return new Answer(answer.path("value").asText(), Json.texts(answer.path("indexes")));
  }

  private static Row row(JsonNode object) {
    Map<String, String> values = new HashMap<>();
    object.forEachEntry(
        (column, value) -> {
          if (!value.isNull()) {
            values.put(column, value.isValueNode() ? value.asText() : value.toString());
          }
        });
    return new Row(values);
  }
}
