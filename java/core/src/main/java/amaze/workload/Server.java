package amaze.workload;

import amaze.catalog.Catalog;
import amaze.catalog.Expressions;
import amaze.catalog.Overlaps;
import amaze.catalog.Probe;
import amaze.catalog.Statistics;
import amaze.db.Sandbox;
import amaze.db.Session;
import amaze.index.hazard.Approval;
import amaze.index.hazard.Hazards;
import amaze.plan.Planner;
import amaze.regression.Indicator;
import java.util.List;
import java.util.Optional;

/** One database, as the engine sees it during one request. */
public record Server(
    Session session,
    Sandbox sandbox,
    Catalog catalog,
    Statistics statistics,
    Probe probe,
    Overlaps overlaps,
    Expressions expressions,
    Planner planner,
    Lanes lanes,
    Hazards hazards,
    Optional<Indicator> indicator) {

  public static Server of(Session session) {
    return of(session, new Sandbox(session), List.of(), Optional.empty());
  }

  /** The same database with nothing remembered of it, for when its indexes have changed. */
  public Server afresh() {
    return of(session, sandbox, hazards.approvals(), indicator);
  }

  public Server with(Indicator model) {
    return with(hazards, Optional.of(model));
  }

  public Server with(List<Approval> approvals) {
    return with(new Hazards(session, approvals), indicator);
  }

  private Server with(Hazards judged, Optional<Indicator> model) {
    return new Server(
        session,
        sandbox,
        catalog,
        statistics,
        probe,
        overlaps,
        expressions,
        planner,
        lanes,
        judged,
        model);
  }

  private static Server of(
      Session session, Sandbox sandbox, List<Approval> approvals, Optional<Indicator> indicator) {
    Statistics statistics = new Statistics(sandbox);
    Planner planner = new Planner(session, sandbox);
    return new Server(
        session,
        sandbox,
        new Catalog(session, sandbox),
        statistics,
        new Probe(sandbox),
        new Overlaps(sandbox, statistics, session.caller().role()),
        new Expressions(sandbox),
        planner,
        new Lanes(session, sandbox, planner),
        new Hazards(session, approvals),
        indicator);
  }
}
