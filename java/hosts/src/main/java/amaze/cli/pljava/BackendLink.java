package amaze.cli.pljava;

import amaze.cli.events.EventWriter;
import amaze.db.Containment;
import amaze.db.Row;
import amaze.db.ServerConnection;
import amaze.db.Session;
import amaze.spi.AmazeException;
import amaze.spi.SqlState;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Statements for the caller's own backend, as the extension's statement.c reads them. */
final class BackendLink implements ServerConnection, Containment {
  private final Function<ObjectNode, JsonNode> backend;
  private final Map<String, String> customSettings;

  /** The custom settings are those that any run in this session has defined. */
  BackendLink(Function<ObjectNode, JsonNode> backend, Map<String, String> customSettings) {
    this.backend = backend;
    this.customSettings = customSettings;
  }

  @Override
  public List<Row> query(String sql, List<@Nullable String> parameters) {
    return send(own(sql, parameters));
  }

  @Override
  public void change(String sql, List<@Nullable String> parameters) {
    send(own(sql, parameters).put("keep", "true"));
  }

  @Override
  public boolean isBorrowed() {
    return true;
  }

  @Override
  public Optional<Containment> containment() {
    return Optional.of(this);
  }

  @Override
  public boolean canBecome(String role) {
    return true;
  }

  @Override
  public Optional<String> run(Task task) {
    Map<String, String> settings = new LinkedHashMap<>(customSettings);
    task.settings().forEachEntry((name, value) -> settings.put(name, value.asText()));
    settings.keySet().stream()
        .filter(name -> name.contains("."))
        .forEach(name -> customSettings.put(name, settings.get(name)));
    // Otherwise the caller's temporary tables would come before the real ones.
    settings.computeIfPresent(
        "search_path", (name, path) -> path.isBlank() ? "pg_temp" : path + ", pg_temp");

    ObjectNode statement =
        statement(task.query())
            .put("role", task.role())
            .put("what_if", task.whatIf().orElse(null))
            .put("prepare", task.prepared().orElse(null));
    ArrayNode pairs = statement.putArray("settings");
    settings.forEach((name, value) -> pairs.add(name).add(value));
    return send(statement).stream().flatMap(row -> row.values().values().stream()).findFirst();
  }

  private static ObjectNode own(String sql, List<@Nullable String> parameters) {
    AtomicInteger count = new AtomicInteger();
    ObjectNode statement =
        statement(
            Tokens.of(sql)
                .text(token -> token.is("?") ? "$" + count.incrementAndGet() : token.text()));
    parameters.forEach(statement.putArray("parameters")::add);
    return statement;
  }

  private static ObjectNode statement(String sql) {
    return EventWriter.event("statement")
        .put("sql", sql)
        .put("timeout_ms", Long.toString(Session.STATEMENT_TIMEOUT.toMillis()));
  }

  private List<Row> send(ObjectNode statement) {
    JsonNode answer = backend.apply(statement);
    if (answer.isArray()) {
      return answer.valueStream().map(BackendLink::row).toList();
    }
    if (answer.has("timeout")) {
      throw new AmazeException(
          SqlState.CANCELED,
          "a statement of amaze's took over " + Phrases.duration(Session.STATEMENT_TIMEOUT),
          "Nothing was changed, so try again.");
    }
    throw AmazeException.ofStatement(
        answer.path("sqlstate").asText(),
        answer.path("message").asText(),
        answer.path("position").asInt() - 1);
  }

  private static Row row(JsonNode json) {
    Map<String, String> values = new HashMap<>();
    json.forEachEntry((column, value) -> values.put(column, value.asText()));
    return new Row(values);
  }
}
