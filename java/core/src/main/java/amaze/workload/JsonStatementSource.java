package amaze.workload;

import amaze.db.Row;
import amaze.db.Session;
import amaze.spi.EventListener;
import amaze.sql.NormalisedText;
import amaze.sql.Tokens;
import amaze.text.Phrases;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Statements that were recorded at another time or place, as a JSON array. Each has a query and its
 * calls, and may have total_ms, rows, blocks, queryid, toplevel, role, search_path, examples and
 * database, which is a name or "OID 16384". Each example has a query with real values, and ms. A
 * snapshot adds its source, weight, rows, blocks and generic.
 */
public final class JsonStatementSource {
  private JsonStatementSource() {}

  /** The query in a recorded statement, unless it has none or is amaze's own. */
  public static Optional<Tokens> query(String text, Tokens statement) {
    return StatementText.query(statement).filter(any -> !StatementText.isOwn(text, statement));
  }

  /** Says which databases' statements {@link #of} leaves out, or takes in place of this one's. */
  public static void reportDatabases(JsonNode array, Session session, EventListener events) {
    Set<String> foreign = databases(array);
    Set<String> kept = keptDatabases(array, session);
    foreign.removeAll(kept);
    if (!foreign.isEmpty()) {
      long count = array.valueStream().filter(each -> !isIn(kept, each)).count();
      events.notice(
          "left out "
              + Phrases.statements(count)
              + " of other databases ("
              + Phrases.some(foreign, 5)
              + ")",
          "Connect to a database to get advice for it. An export from another server needs datname in place of dbid.");
    } else if (!kept.isEmpty() && !kept.removeAll(namesOfDatabase(session))) {
      events.notice(
          "no statement was recorded in this database, so amaze takes those of "
              + Phrases.some(kept, 5),
          "That is right for a copy under another name. Otherwise connect to the database that they ran in.");
    }
  }

  /**
   * Those first that took most time. Nothing vouches for a role, so it must be the caller's to use.
   */
  public static List<Statement> of(JsonNode array, Session session) {
    String caller = session.caller().role();
    Set<String> databases = keptDatabases(array, session);
    return array
        .valueStream()
        .filter(each -> isIn(databases, each))
        .sorted(Comparator.comparingDouble(each -> -each.path("total_ms").asDouble()))
        .map(
            each ->
                statement(
                    each.<ObjectNode>deepCopy().put("query", normalised(each).text()),
                    text(each, "role")
                        .filter(role -> session.exists(role) && session.hasRightsOf(caller, role))
                        .orElse(caller)))
        .toList();
  }

  /** The query of one. Without a queryid it is from a log, where a JSON key is no value. */
  public static NormalisedText normalised(JsonNode statement) {
    return NormalisedText.of(statement.path("query").asText(), !statement.hasNonNull("queryid"));
  }

  /** One whose query is normalised. */
  public static Statement statement(JsonNode json, String role) {
    return new Statement(
        json.path("query").asText(),
        role,
        Math.max(1, json.path("calls").asLong()),
        number(json, "total_ms").map(milliseconds -> measured(json, milliseconds)),
        text(json, "search_path"),
        examples(json));
  }

  /** The session's database. Where no statement names that, it is a copy, and all are kept. */
  private static Set<String> keptDatabases(JsonNode array, Session session) {
    Set<String> named = databases(array);
    Set<String> kept = new TreeSet<>(named);
    if (!named.isEmpty()) {
      kept.retainAll(namesOfDatabase(session));
    }
    return kept.isEmpty() ? named : kept;
  }

  private static Set<String> databases(JsonNode array) {
    Set<String> names = new TreeSet<>();
    array.forEach(each -> text(each, "database").ifPresent(names::add));
    return names;
  }

  private static List<String> namesOfDatabase(Session session) {
    Row row =
        session
            .database()
            .row("SELECT datname, oid::text FROM pg_database WHERE datname = current_database()");
    return List.of(row.text("datname"), "OID " + row.text("oid"));
  }

  private static boolean isIn(Set<String> databases, JsonNode statement) {
    return text(statement, "database").map(databases::contains).orElse(true);
  }

  /** A workload that version 0.3.0 has saved has one example, without a time. */
  private static List<Call> examples(JsonNode json) {
    return Stream.concat(
            json.path("examples").valueStream().map(JsonStatementSource::call),
            text(json, "example").stream().map(sql -> Call.of(Evidence.Source.LOG, sql, 0)))
        .toList();
  }

  private static Call call(JsonNode json) {
    return new Call(
        Stream.of(Evidence.Source.values())
            .filter(source -> source.name().equalsIgnoreCase(json.path("source").asText()))
            .findFirst()
            .orElse(Evidence.Source.LOG),
        json.path("query").asText(),
        Optional.empty(),
        number(json, "weight").filter(weight -> weight > 0).orElse(1.0),
        json.path("ms").asDouble(),
        number(json, "rows").orElse(0.0),
        number(json, "blocks"),
        json.path("generic").asBoolean(),
        false,
        Optional.empty());
  }

  private static Statement.Measured measured(JsonNode json, double milliseconds) {
    return new Statement.Measured(
        text(json, "queryid").map(any -> json.get("queryid").asLong()),
        milliseconds,
        number(json, "rows"),
        number(json, "blocks"),
        number(json, "squares")
            .filter(squares -> squares > 0 && milliseconds > 0)
            .map(squares -> squares * json.path("calls").asDouble() / (milliseconds * milliseconds))
            .map(ratio -> Math.sqrt(Math.max(0, ratio - 1))),
        !json.path("toplevel").asBoolean(true));
  }

  private static Optional<String> text(JsonNode json, String name) {
    return json.hasNonNull(name) ? Optional.of(json.get(name).asText()) : Optional.empty();
  }

  private static Optional<Double> number(JsonNode json, String name) {
    return text(json, name).map(any -> Math.max(0, json.get(name).asDouble()));
  }
}
