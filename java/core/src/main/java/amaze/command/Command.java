package amaze.command;

import amaze.db.Session;
import amaze.host.Events;

/** One of amaze's jobs. Its constructor checks the arguments, before any connection is made. */
interface Command {
  Result run(Session session, Events events);
}
