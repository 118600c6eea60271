package amaze.command;

import amaze.db.Session;
import amaze.history.History;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import java.util.Optional;

/** amaze_explain, amaze_steps and amaze_prompts. */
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

  static Command prompts(Arguments arguments) {
    ReadHistory steps =
        new ReadHistory(
            arguments,
            History.Part.STEPS,
            "step agent instructions prompt reply_schema reply legend");
    return (session, events) -> {
      History history = History.open(session);

      return Result.of(
          steps.columns,
          history.read(steps.part, steps.runId).stream()
              .filter(step -> step.hasNonNull("prompt"))
              .toList());
    };
  }

  @Override
  public Result run(Session session, EventListener events) {
    return Result.of(columns, History.open(session).read(part, runId));
  }
}
