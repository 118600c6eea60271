package amaze.command;

import amaze.apply.DdlJob;
import amaze.apply.DdlOptions;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.spi.EventListener;
import amaze.text.Arguments;
import java.time.Duration;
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
      DdlOptions brief = new DdlOptions(WAIT, WAIT, WAIT, Bytes.ZERO, Optional.empty(), false);
      DdlJob.recover(session, brief, events);
    }
    return Result.NONE;
  }
}
