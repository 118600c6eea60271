package amaze.command;

import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.spi.EventListener;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Cleans up after a procedure that has died, whose arguments it is given. Nobody has asked for it,
 * so it waits for less time than the next call waits for it.
 */
record CrashCleanup(Arguments arguments) implements Command {
  private static final Duration WAIT = Duration.ofSeconds(2);

  @Override
  public Result run(Session session, EventListener events) {
    if (!arguments.json().at("/options/dry_run").asBoolean()) {
      DdlJob.require(session);
      DdlJob.run(
          session,
          new DdlOptions(WAIT, WAIT, WAIT, Bytes.ZERO, Optional.empty(), false),
          events,
          recovered -> {});
    }
    return new Result(List.of(), List.of());
  }
}
