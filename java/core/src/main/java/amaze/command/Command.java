package amaze.command;

import amaze.db.Session;
import amaze.spi.EventListener;

/** One of amaze's jobs. Its constructor checks the arguments, before any connection is made. */
interface Command {
  Result run(Session session, EventListener events);
}
