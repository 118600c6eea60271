package amaze.command;

import amaze.host.Events;
import amaze.db.Session;

/** One of amaze's jobs. Its constructor checks the arguments, before any connection is made. */
interface Command {
  Result run(Session session, Events events);
}
