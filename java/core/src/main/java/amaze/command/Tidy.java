package amaze.command;

import amaze.apply.Care;
import amaze.apply.Works;
import amaze.catalog.Bytes;
import amaze.db.Session;
import amaze.host.Events;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Cleans up after a procedure that has died, whose arguments it is given. Nobody has asked for it,
 * so it waits for less time than the next call waits for it.
 */
record Tidy(Arguments arguments) implements Command {
  private static final Duration WAIT = Duration.ofSeconds(2);

  @Override
  public Result run(Session session, Events events) {
    if (!arguments.json().at("/options/dry_run").asBoolean()) {
      Works.require(session);
      Works.run(
          session,
          new Care(WAIT, WAIT, WAIT, Bytes.ZERO, Optional.empty(), false),
          events,
          recovered -> {});
    }
    return new Result(List.of(), List.of());
  }
}
