package amaze.command;

import amaze.db.Session;
import amaze.history.History;
import amaze.host.Events;
import java.util.Optional;

/** amaze_explain and amaze_steps. */
final class ReadHistory implements Command {
  private final History.Part part;
  private final Optional<Long> runId;

  ReadHistory(Arguments arguments, History.Part part) {
    this.part = part;
    this.runId = arguments.text("run_id").map(Long::parseLong);
    arguments.options();
  }

  @Override
  public Result run(Session session, Events events) {
    String columns =
        switch (part) {
          case STATEMENTS ->
              "query cost_before cost_after indexes_used skipped_because calls time_pct total_ms"
                  + " predicted_ms role_name queryid planned_as";
          case STEPS -> "step agent mind action correction model input_tokens output_tokens";
        };
    return Result.of(columns, History.open(session).read(part, runId));
  }
}
