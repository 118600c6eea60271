package amaze.command;

import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.history.SavedWorkloads;
import amaze.pipeline.WorkloadSource;
import amaze.spi.AmazeException;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import amaze.text.Json;
import amaze.text.Phrases;
import amaze.workload.JsonStatementSource;
import amaze.workload.SqlTextSource;
import amaze.workload.StatStatementsSnapshot;
import amaze.workload.Statement;
import amaze.workload.StatementText;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** amaze_workload_save, _add, _drop and _list. */
final class WorkloadCommands {
  private static final String COLUMNS =
      "workload statements calls total_ms owner created_at saved_at";
  private static final int LONGEST_NAME = 200;

  private WorkloadCommands() {}

  /** From the statements or queries, from the reading of another server, or else from this one. */
  static Command save(Arguments arguments) {
    String name = name(arguments);
    JsonNode imported = arguments.json().path("statements");
    Optional<List<String>> queries = arguments.texts("queries");
    JsonNode elsewhere = arguments.json().path("reading");
    return (session, events) -> {
      SavedWorkloads workloads = new SavedWorkloads(session);
      if (imported.isArray() || queries.isPresent()) {
        JsonStatementSource.reportDatabases(imported, session, events);
        List<JsonNode> statements = new ArrayList<>();
        JsonStatementSource.of(imported, session).forEach(each -> statements.add(json(each)));
        statements.addAll(given(queries.orElse(List.of()), 1, session));
        if (statements.isEmpty()) {
          throw AmazeException.invalid(
              "there is no statement to save", "Name a file that holds statements, or a log.");
        }
        long calls = workloads.saveOnce(name, statements);
        return report(workloads, name, calls, "The same statements were saved before.", events);
      }
      StatStatementsSnapshot snapshot =
          elsewhere.isObject() ? new StatStatementsSnapshot((ObjectNode) elsewhere) : read(session);
      WorkloadSource.reportHidden(snapshot.hidden(), session, events);
      long calls = workloads.save(name, snapshot);
      return report(workloads, name, calls, "pg_stat_statements has counted nothing new.", events);
    };
  }

  /** The first half of a save from a server that cannot be written. Its one row is the reading. */
  static Command read() {
    return (session, events) -> new Result(List.of(), List.of(read(session).json()));
  }

  static Command add(Arguments arguments) {
    String name = name(arguments);
    List<String> query = List.of(arguments.text("query").orElse(""));
    long calls = arguments.json().path("calls").asLong();
    if (calls < 1 || calls > SavedWorkloads.MOST_CALLS) {
      throw AmazeException.invalid(
          "invalid calls " + arguments.text("calls").orElse("NULL"),
          "Use a number from 1 to " + SavedWorkloads.MOST_CALLS + ".");
    }
    if (SqlTextSource.of(query, "").stream()
        .map(Statement::text)
        .noneMatch(StatementText::isQuery)) {
      throw AmazeException.invalid(
          Phrases.quoted(query.get(0)) + " is no query",
          "Add a SELECT, INSERT, UPDATE, DELETE or MERGE.");
    }
    return (session, events) -> {
      SavedWorkloads workloads = new SavedWorkloads(session);
      workloads.add(name, given(query, calls, session));
      return Result.of(COLUMNS, List.of(workloads.find(name)));
    };
  }

  static Command drop(Arguments arguments) {
    String name = name(arguments);
    return (session, events) -> {
      ObjectNode gone = new SavedWorkloads(session).drop(name);
      events.notice("dropped the saved workload " + Phrases.quoted(name), null);
      return Result.of(COLUMNS, List.of(gone));
    };
  }

  static Command list(Arguments arguments) {
    arguments.options();
    return (session, events) -> {
      List<ObjectNode> rows = new SavedWorkloads(session).list();
      if (rows.isEmpty()) {
        events.notice("there is no saved workload that you may read", null);
      }
      return Result.of(COLUMNS, rows);
    };
  }

  private static String name(Arguments arguments) {
    arguments.options();
    String name = arguments.text("name").orElse("");
    if (name.isBlank() || name.length() > LONGEST_NAME) {
      throw AmazeException.invalid(
          "invalid workload name " + Phrases.quoted(name),
          "Use 1 to " + LONGEST_NAME + " characters, such as 'month_end'.");
    }
    return name;
  }

  /** It needs neither HypoPG nor a primary, and what was counted before tracking stopped counts. */
  private static StatStatementsSnapshot read(Session session) {
    session.prerequisites().stream()
        .filter(each -> each.name().matches("server version|pg_stat_statements (?!tracking).*"))
        .forEach(Prerequisite::require);
    return StatStatementsSnapshot.of(session);
  }

  /** With the caller's search path, so that the names mean later what they mean now. */
  private static List<JsonNode> given(List<String> texts, long times, Session session) {
    List<JsonNode> rows = new ArrayList<>();
    for (Statement statement : SqlTextSource.of(texts, session.caller().role())) {
      String path = statement.searchPath().orElse(session.caller().searchPath());
      rows.add(json(statement).put("calls", statement.calls() * times).put("search_path", path));
    }
    return rows;
  }

  private static ObjectNode json(Statement statement) {
    ObjectNode json =
        Json.object()
            .put("query", statement.text())
            .put("role", statement.role())
            .put("calls", statement.calls())
            .put("toplevel", !statement.isNested())
            .put("search_path", statement.searchPath().orElse(null));
    statement
        .measured()
        .ifPresent(
            measured ->
                json.put("total_ms", measured.milliseconds())
                    .put("rows", measured.rows().orElse(null))
                    .put("blocks", measured.blocks().orElse(null))
                    .put("queryid", measured.queryId().orElse(null)));
    return json;
  }

  private static Result report(
      SavedWorkloads workloads, String name, long calls, String whyNone, EventListener events) {
    events.notice(
        "added " + Phrases.count(calls, "call", "calls") + " to " + Phrases.quoted(name),
        calls == 0 ? whyNone : null);
    return Result.of(COLUMNS, List.of(workloads.find(name)));
  }
}
