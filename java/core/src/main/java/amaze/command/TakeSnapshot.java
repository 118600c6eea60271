package amaze.command;

import amaze.db.Session;
import amaze.pipeline.WorkloadSource;
import amaze.snapshot.Snapshot;
import amaze.spi.AmazeException;
import amaze.spi.Deadline;
import amaze.spi.EventListener;
import amaze.spi.SqlState;
import amaze.text.Arguments;
import amaze.workload.DatabaseContext;
import java.time.Duration;
import java.util.List;

/** "amaze snapshot". Its one row is the snapshot. */
final class TakeSnapshot implements Command {
  private static final Duration USUAL_LIMIT = Duration.ofMinutes(5);

  private final WorkloadSource source;
  private final boolean values;
  private final Deadline deadline;

  TakeSnapshot(Arguments arguments) {
    arguments.options();
    source = new WorkloadSource(arguments);
    values = arguments.flag("values");
    deadline = Deadline.after(arguments.duration("time_limit").orElse(USUAL_LIMIT));
  }

  @Override
  public Result run(Session session, EventListener events) {
    DatabaseContext server = source.connectWithoutHypopg(session);
    try {
      return Result.of(
          "format",
          List.of(Snapshot.take(server, source.read(session, events), values, deadline, events)));
    } catch (AmazeException failure) {
      throw failure.is(SqlState.LOCK_NOT_AVAILABLE)
          ? failure
              .reworded(why -> "another session holds a lock on a table")
              .withHint("Take the snapshot when the migration or maintenance has ended.")
          : failure;
    }
  }
}
