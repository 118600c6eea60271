package amaze.command;

import amaze.db.Prerequisite;
import amaze.db.Session;
import amaze.text.Phrases;
import amaze.workload.Sampler;

/**
 * The row of amaze_check that says which evidence amaze has, and what the next level would bring.
 */
final class Level {
  static final String HOW_TO_PRELOAD =
      "Add amaze to shared_preload_libraries and restart the server.";

  private Level() {}

  static Prerequisite of(Session session) {
    return Prerequisite.met("level", detail(session));
  }

  private static String detail(Session session) {
    if (!session.hasLibrary()) {
      return "command: values are drawn from statistics, and partial, expression, GIN and GiST indexes are simulated. "
          + (session.schemaOf("amaze").isEmpty()
              ? "With CREATE EXTENSION amaze"
              : "Through amaze_recommend() or as a superuser")
          + ", the planner itself would judge every kind of index";
    }
    if (!Sampler.isPreloaded(session)) {
      return "extension: the planner judges every kind of index, but values are drawn from statistics."
          + " With amaze in shared_preload_libraries, it would plan with the values of real calls, and see canceled ones";
    }
    int statements = new Sampler(session).visibleTo(session.caller().role()).size();
    return "preloaded: the planner judges every kind of index, and "
        + Phrases.statements(statements)
        + (statements == 1 ? " has" : " have")
        + " sampled calls";
  }
}
