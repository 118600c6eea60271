package amaze.command;

import amaze.db.Session;
import amaze.snapshot.ScratchDatabase;
import amaze.spi.EventListener;

/** One of amaze's jobs. Its constructor checks the arguments, before any connection is made. */
interface Command {
  Result run(Session session, EventListener events);

  /** The same from a snapshot. */
  default Result run(ScratchDatabase scratch, EventListener events) {
    return run(scratch.session(), events);
  }
}
