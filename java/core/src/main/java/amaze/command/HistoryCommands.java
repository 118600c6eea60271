package amaze.command;

import amaze.apply.MigratedIndexes;
import amaze.db.Session;
import amaze.history.History;
import amaze.migration.MigrationTool;
import amaze.report.ReportData;
import amaze.report.ReportPage;
import amaze.spi.EventListener;
import amaze.sql.ValueFilter;
import amaze.text.Arguments;
import amaze.text.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** amaze_explain, amaze_steps, amaze_prompts, amaze_report and "amaze init". */
final class HistoryCommands {
  private HistoryCommands() {}

  static Command explain(Arguments arguments) {
    String columns =
        "query cost_before cost_after indexes_used skipped_because calls time_pct total_ms"
            + " predicted_ms role_name queryid planned_as";
    Command stored = read(arguments, History.Part.STATEMENTS, any -> true, columns);
    return (session, events) -> {
      Result result = stored.run(session, events);
      session
          .valueFilter()
          .ifPresent(filter -> result.rows().forEach(row -> withhold(row, filter)));
      return result;
    };
  }

  /** A stored reason may be the server's message, with a value in it. */
  private static void withhold(ObjectNode statement, ValueFilter filter) {
    if (!filter.allows(
        statement.path("skipped_because").asText(""), statement.path("query").asText())) {
      statement.put("skipped_because", "the command \"amaze explain\" says why");
    }
  }

  static Command steps(Arguments arguments) {
    String columns = "step agent mind action correction model input_tokens output_tokens";
    return read(arguments, History.Part.STEPS, any -> true, columns);
  }

  static Command prompts(Arguments arguments) {
    String columns = "step agent instructions prompt reply_schema reply legend";
    return read(arguments, History.Part.STEPS, step -> step.hasNonNull("prompt"), columns);
  }

  static Command report(Arguments arguments) {
    Optional<Long> runId = runId(arguments);
    return (session, events) -> {
      String html = ReportPage.of(ReportData.read(session, runId));
      return Result.of("html", List.of(Json.object().put("html", html)));
    };
  }

  /** What a migration's writer needs of a tool's own tables. */
  static Command migrations(Arguments arguments) {
    MigrationTool tool = MigrationTool.valueOf(arguments.text("tool").orElseThrow());
    return (session, events) -> {
      if (arguments.flag("of_stored_run")) {
        MigratedIndexes.readBeforeMigration(session);
      }
      return Result.of("applied models", List.of(tool.readTables(session.database())));
    };
  }

  static Result init(Session session, EventListener events) {
    events.notice(
        switch (History.prepare(session)) {
          case CREATED ->
              "created the schema \"amaze\", where runs and saved workloads are now kept";
          case MIGRATED -> "brought the history up to date, with all that it holds";
          case CURRENT -> "this database keeps a history already";
        },
        null);
    return Result.NONE;
  }

  private static Command read(
      Arguments arguments, History.Part part, Predicate<ObjectNode> shown, String columns) {
    Optional<Long> runId = runId(arguments);
    return (session, events) ->
        Result.of(columns, History.open(session).read(part, runId).stream().filter(shown).toList());
  }

  /** None stands for the caller's latest run. */
  private static Optional<Long> runId(Arguments arguments) {
    arguments.options();
    return arguments.text("run_id").map(Long::parseLong);
  }
}
