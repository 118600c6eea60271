package amaze.workload;

import amaze.catalog.Catalog;
import amaze.catalog.Expressions;
import amaze.catalog.Probe;
import amaze.catalog.Statistics;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.plan.Planner;

/** One database, as the engine sees it during one request. */
public record Server(
    Session session,
    Sandbox sandbox,
    Catalog catalog,
    Statistics statistics,
    Probe probe,
    Expressions expressions,
    Planner planner) {

  public static Server of(Session session) {
    Sandbox sandbox = new Sandbox(session);
    return new Server(
        session,
        sandbox,
        new Catalog(session, sandbox),
        new Statistics(sandbox),
        new Probe(sandbox),
        new Expressions(session, sandbox),
        new Planner(session, sandbox));
  }
}
