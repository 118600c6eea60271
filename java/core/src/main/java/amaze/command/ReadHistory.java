package amaze.command;

import amaze.db.Session;
import amaze.history.History;
import amaze.host.Events;
import java.util.Optional;

/** amaze_explain and amaze_steps. */
final class ReadHistory implements Command {
  private final History.Part part;
  private final String columns;
  private final Optional<Long> runId;

  private ReadHistory(Arguments arguments, History.Part part, String columns) {
    this.part = part;
    this.columns = columns;
    this.runId = arguments.text("run_id").map(Long::parseLong);
    arguments.options();
  }

  static Command statements(Arguments arguments) {
    return new ReadHistory(
        arguments,
        History.Part.STATEMENTS,
        "query cost_before cost_after indexes_used skipped_because calls time_pct total_ms"
            + " predicted_ms role_name queryid planned_as");
  }

  static Command steps(Arguments arguments) {
    return new ReadHistory(
        arguments,
        History.Part.STEPS,
        "step agent mind action correction model input_tokens output_tokens");
  }

  @Override
  public Result run(Session session, Events events) {
    return Result.of(columns, History.open(session).read(part, runId));
  }
}
